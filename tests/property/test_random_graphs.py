"""Random graphs under every strategy against the naive evaluator. MDSDF_SEEDS=FIRST:LAST runs other seeds."""
import collections
import json
import os
import subprocess

import numpy as np
import pytest

from naive import Deadlock, Evaluator, padded, positions
from random_graphs import random_graph

STRATEGIES = ["flat", "nested", "compact", "fast"]
ENDLESS = 10 ** 9
BATCH = 200


def seeds(count):
    first, last = map(int, os.environ.get("MDSDF_SEEDS", f"0:{count}").split(":"))
    return range(first, last)


def save(mdsdf, files):
    for name, tokens in files.items():
        np.save(mdsdf.folder / f"{name}.npy", tokens)


def prepare(mdsdf, graph, files):
    """Saves the graph, and tells whether mdsdf finds that it deadlocks."""
    save(mdsdf, files)
    done = subprocess.run([mdsdf.binary, "schedule", mdsdf.write(graph)], cwd=mdsdf.folder, capture_output=True)
    assert done.returncode == 0 or b"error: deadlock" in done.stderr, done.stderr
    return done.returncode != 0


def sinks(graph):
    return [name for name, star in graph["stars"].items() if star["type"] == "WriteArray"]


def deadlocks(graph, files):
    """Whether some firing of the first iterations depends on itself, or on firings ever further ahead."""
    naive = Evaluator(graph, files)
    horizon = {name: 60 * counts[naive.time] + 200 for name, counts in naive.repetitions.items()}
    for extent in naive.extents.values():
        extent[naive.time] = ENDLESS
    done, open_firings = set(), set()

    def visit(name, index):
        if (name, *index) in done:
            return
        if (name, *index) in open_firings or index[naive.time] > horizon[name]:
            raise Deadlock
        open_firings.add((name, *index))
        for arc in naive.inputs[name]:
            for at in reversed(naive.window(name, index, arc)[1]):
                if isinstance(at, tuple):
                    visit(arc["from"], naive.firing(arc["from"], at)[0])
        done.add((name, *index))

    try:
        for name, counts in naive.repetitions.items():
            for index in positions(counts):
                visit(name, index)
    except Deadlock:
        return True
    return False


def side_by_side(graphs):
    """One graph with these as its unconnected parts. They share a time axis and a length."""
    return {**graphs[0], "stars": {name: star for graph in graphs for name, star in graph["stars"].items()},
            "arcs": [arc for graph in graphs for arc in graph["arcs"]]}


@pytest.mark.parametrize("first", seeds(400)[::BATCH])
def test_small_graphs_match_the_naive_evaluator(mdsdf, first):
    """Many graphs share a run, since starting the program takes longer than running one."""
    batches = collections.defaultdict(list)
    for seed in range(first, first + BATCH):
        graph, files = random_graph(seed)
        if deadlocks(graph, files):
            assert prepare(mdsdf, graph, files), seed
            continue
        save(mdsdf, files)
        naive = Evaluator(graph, files)
        outputs = {sink: naive.output(sink) for sink in sinks(graph)}
        batches[graph["time"], graph.get("iterations")].append((graph, outputs))
    for batch in batches.values():
        path = mdsdf.write(side_by_side([graph for graph, _ in batch]))
        for turn, strategy in enumerate(STRATEGIES, first // BATCH):
            options = ["--threads", 3, "--buffers", "fifo"] if turn % 2 else ["--threads", 1]
            mdsdf("run", path, "--strategy", strategy, *options)
            for name, wanted in (output for _, outputs in batch for output in outputs.items()):
                found = mdsdf.load(f"{name}.npy")
                assert found.shape == wanted.shape and np.allclose(found, wanted, 1e-9, 1e-9), (name, strategy, options)
                (mdsdf.folder / f"{name}.npy").unlink()


@pytest.mark.parametrize("seed", seeds(30))
def test_tiles_and_threads_change_nothing_on_large_graphs(mdsdf, seed):
    graph, files = random_graph(seed, large=True)
    if prepare(mdsdf, graph, files):
        return

    def results(*options):
        mdsdf("run", "graph.yaml", *options)
        return [mdsdf.load(f"{name}.npy") for name in sinks(graph)]

    whole, alone = results("--strategy", "flat"), results("--threads", 1)
    for found, wanted in zip(alone, whole):
        assert found.shape == wanted.shape and np.allclose(found, wanted, 1e-9, 1e-9)
    for found, wanted in zip(results("--threads", 2 + seed % 3), alone):
        assert np.array_equal(found, wanted)


@pytest.mark.parametrize("seed", seeds(40))
def test_listed_firings_find_their_tokens_in_the_listed_buffers(mdsdf, seed):
    graph, files = random_graph(seed)
    if prepare(mdsdf, graph, files):
        return
    naive = Evaluator(graph, files)
    for extent in naive.extents.values():
        extent[naive.time] = ENDLESS
    for strategy in STRATEGIES[:3]:
        printed = mdsdf("schedule", "graph.yaml", "--expand", "--buffers", "fifo", "--strategy", strategy).stdout
        listing = json.loads(printed)
        assert {name: star["repetitions"] for name, star in listing["stars"].items()} == {
            name: counts.tolist() for name, counts in naive.repetitions.items()}
        assert len(listing["firings"]) == sum(np.prod(counts) for counts in naive.repetitions.values())
        boxes = [padded(buffer["box"], 1) for buffer in listing["buffers"]]
        rings = [{} for _ in boxes]
        step = np.eye(4, dtype=int)[naive.time]
        later = [(name, index + period * step * naive.repetitions[name])
                 for period in range(3) for name, *index in listing["firings"]]
        for name, index in [(name, np.array(index)) for name, *index in listing["prologue"]] + later:
            # Outputs are written before inputs are checked, since a firing holds both at once.
            for arc, box, ring in zip(naive.arcs, boxes, rings):
                if arc["from"] == name:
                    for within in positions(naive.stars[name].produced):
                        at = index * naive.stars[name].produced + within
                        ring[tuple(at % box)] = tuple(at)
                if arc["to"] == name:
                    for at in naive.window(name, index, arc)[1]:
                        assert not isinstance(at, tuple) or ring.get(tuple(at % box)) == at, (strategy, name, index)
