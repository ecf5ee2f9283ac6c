"""`mdsdf explore` against a naive simulation of every design, and its heuristic search against its promises."""
import itertools
import json
import math
import random

import pytest
from naive_timing import Net, as_graph, delayed_tokens, iteration_tokens, mapped, random_graph

BANDWIDTH = {"scratchpad": 6, "global": 3}
PAIR = "stars: {A: {type: Actor, time: {big: 2}}, B: {type: Actor}}\narcs: [{from: A, to: B%s}]\n"
ONE_CORE = "platform: {cores: [{type: big}]}"


def explore(mdsdf, graph, *args):
    return json.loads(mdsdf("explore", graph, "--json", *args).stdout)


def triples(found):
    return [(design["period"], design["bytes"], design["cores"]) for design in found["front"]]


def no_worse(a, b):
    return all(x <= y for x, y in zip(a, b))


def undominated(points):
    kept = {p for p in points if not any(q != p and no_worse(q, p) for q in points)}
    return sorted(kept, key=lambda point: point[::-1])


def union_volume(points):
    """Adds up the cells, of the grid through all the points, that some point dominates."""
    cuts = [sorted({*(min(x, 1.1) for x in axis), 1.1}) for axis in zip(*points)]
    cells = itertools.product(*(itertools.pairwise(axis) for axis in cuts))
    return sum(math.prod(hi - lo for lo, hi in cell) for cell in cells
               if any(no_worse(point, [lo for lo, _ in cell]) for point in points))


class Problem:
    """A random graph on a big core, which has a scratchpad, and a little one that takes twice the time."""

    def __init__(self, seed, count, scratchpads, **shape):
        rng = random.Random(seed)
        while True:
            self.stars, self.arcs = random_graph(rng, count, 1, **shape)
            self.graph = as_graph(self.stars, self.arcs)
            for arc in self.arcs:
                arc.capacity = 2 * iteration_tokens(self.stars, arc) + delayed_tokens(self.stars, arc)
            self.outputs = {(arc.writer, arc.port) for arc in self.arcs if arc.writer != "fork"}
            self.fifo = Net(self.stars, self.arcs, set(), 24)
            alone = self.run(self.fifo, dict.fromkeys(self.stars, 0), [None] * len(self.arcs))
            if alone.period() and len(self.outputs) < len(self.arcs) - ("fork" in self.stars):
                break
        self.scratchpads = scratchpads
        for star in self.graph["stars"].values():
            if "time" in star:
                star["time"] = {"big": star["time"], "little": 2 * star["time"]}
        cores = [{"type": "big", "scratchpad": scratchpads[0]},
                 {"type": "little", "count": len(scratchpads) - 1, "scratchpad": scratchpads[1]}]
        self.graph["platform"] = {"cores": cores, "bandwidth": BANDWIDTH}

    def run(self, net, cores, memories):
        ticks = {name: star.time * (2 if cores[name] and not star.is_fork else 1) for name, star in net.stars.items()}
        return mapped(net, cores, memories, ticks, BANDWIDTH)

    def fits(self, net, memories):
        return all(sum(4 * tokens for tokens, memory in zip(net.capacities, memories) if memory == core) <= size
                   for core, size in enumerate(self.scratchpads))

    def all_triples(self, net):
        for mapping in itertools.product(range(len(self.scratchpads)), repeat=len(net.stars)):
            cores = dict(zip(net.stars, mapping))
            places = [{None, *(cores[star] for link in links for star in (link.arc.writer, link.arc.reader))}
                      for links in net.buffers]
            for memories in itertools.product(*places):
                if self.fits(net, memories):
                    yield float(self.run(net, cores, memories).period()), 4 * sum(net.capacities), len(set(mapping))

    def replay(self, design, shared):
        """The naive run of a design that `explore` printed."""
        def number(name):
            return {"global": None, "big0": 0}[name] if name[0] != "l" else int(name[-1]) + 1

        net = Net(self.stars, self.arcs, self.outputs if shared else set(), 90)
        printed = {}
        for buffer in design["buffers"]:
            printed.setdefault(buffer["from"].split(".")[0], []).append(buffer)
        buffers = [printed[links[0].arc.writer].pop(0) for links in net.buffers]
        memories = [number(buffer["memory"]) for buffer in buffers]
        assert [buffer["tokens"] for buffer in buffers] == net.capacities and self.fits(net, memories)
        return self.run(net, {name: number(core) for name, core in design["stars"].items()}, memories)


@pytest.mark.parametrize("seed", range(4))
def test_front_equals_brute_force(mdsdf, seed):
    problem = Problem(seed, 2 if seed % 2 else 3, [20, 0], most=1 + seed // 2, fork=seed % 2)
    fifo = list(problem.all_triples(problem.fifo))
    shared = list(problem.all_triples(Net(problem.stars, problem.arcs, problem.outputs, 24)))
    # On the slowest core with every buffer global, nothing overlaps.
    serial = problem.run(problem.fifo, dict.fromkeys(problem.stars, 1), [None] * len(problem.arcs)).period()
    for approach, points in {"fifo": fifo, "shared": shared, "explore": fifo + shared}.items():
        found = explore(mdsdf, mdsdf.write(problem.graph), "--buffers", approach)
        assert found["exact"] and triples(found) == undominated(points)
        scaled = [(period / serial, size / fifo[0][1], cores / 2) for period, size, cores in triples(found)]
        assert found["hypervolume"] == pytest.approx(union_volume(scaled))


@pytest.mark.parametrize("seed", range(6))
def test_a_heuristic_search_reports_true_designs(mdsdf, seed):
    problem = Problem(seed, 9, [100, 60, 60, 60], most=2, rows=1 + seed // 3, windows=seed % 3 == 0, fork=seed % 2)
    approach = ["fifo", "shared"][seed // 2 % 2]
    found = explore(mdsdf, mdsdf.write(problem.graph), "--buffers", approach, "--effort", 0.002, "--firings", 60)
    assert found["complete"] and not found["exact"] and triples(found) == undominated(triples(found))
    state = problem.replay(min(found["front"], key=lambda design: design["period"]), approach == "shared")
    assert len(found["firings"]) == 60 * sum(star.firings() for star in state.net.stars.values())
    for name in state.starts:
        listed = [(firing["start"], firing["end"]) for firing in found["firings"] if firing["star"] == name]
        assert listed == [(state.starts[name][n], state.ends[name][n]) for n in range(len(listed))]


def test_a_seed_fixes_the_result_and_explore_is_never_worse(mdsdf):
    graph = mdsdf.write(Problem(1, 12, [100, 60, 60, 60], most=2, fork=True).graph)
    found = explore(mdsdf, graph, "--effort", 0.002, "--seed", 5, "--threads", 1)
    assert explore(mdsdf, graph, "--effort", 0.002, "--seed", 5, "--threads", 3) == found
    assert explore(mdsdf, graph, "--effort", 0.002, "--seed", 6) != found
    for approach in ("fifo", "shared"):
        other = triples(explore(mdsdf, graph, "--effort", 0.002, "--seed", 5, "--buffers", approach))
        assert other == triples(found["started_from"][approach])
        assert all(any(no_worse(own, point) for own in triples(found)) for point in other)


def test_without_recurrence_the_period_is_a_mean(mdsdf):
    """A gains one tick on B in each iteration, so their state takes some thirty thousand to recur."""
    found = explore(mdsdf, mdsdf.write("""
stars: {A: {type: Actor, time: 1000}, B: {type: Actor, time: 1001}}
arcs: [{from: A, to: B, capacity: 100}]
platform: {cores: [{type: any, count: 2}]}
"""))
    assert triples(found) == [(2001, 400, 1), (1001, 400, 2)]


def test_only_32_iterations_are_in_flight(mdsdf):
    """Each of 40 stars in a chain can have a core of its own, but an iteration takes 40 ticks to get through."""
    stars = {f"s{i}": {"type": "Actor", "time": {f"t{i}_": 1}} for i in range(40)}
    cores = [{"type": f"t{i}_"} for i in range(40)]
    graph = {"stars": stars, "arcs": [" -> ".join(stars)], "platform": {"cores": cores}}
    assert triples(explore(mdsdf, mdsdf.write(graph))) == [(40 / 32, 39 * 8, 40)]


def test_sharing_may_be_the_only_way_to_run(mdsdf):
    graph = mdsdf.write("""
stars: {A: {type: Actor}, F: {type: Fork}, B: {type: Actor}}
arcs: [{from: A, to: F, capacity: 2}, {from: F, to: B, consume: 3, capacity: 2}]
""" + ONE_CORE)
    assert "capacity" in mdsdf("explore", graph, "--buffers", "fifo", status=2).stderr
    assert triples(explore(mdsdf, graph)) == [(4, 16, 1)]


@pytest.mark.parametrize("name, stars, arcs, multicasts, mebibytes",
                         [("optical-flow", 89, 112, 15, 996.8), ("stitching", 123, 226, 46, 252.4)])
def test_large_graphs_have_the_papers_sizes(mdsdf, name, stars, arcs, multicasts, mebibytes):
    folder = mdsdf.project / "graphs" / "analysis"
    design = explore(mdsdf, folder / f"{name}.yaml", "--platform", folder / "platform.yaml", "--buffers", "fifo",
                     "--effort", 0.0001)["front"][0]
    outputs = [buffer["from"] for buffer in design["buffers"]]
    assert (len(design["stars"]), len(outputs), round(design["bytes"] / 2**20, 1)) == (stars, arcs, mebibytes)
    assert sum(outputs.count(output) > 1 for output in set(outputs)) == multicasts


def test_the_papers_multicast(mdsdf):
    graph = mdsdf.project / "graphs" / "analysis" / "multicast.yaml"
    for approach, size in ("fifo", 380000), ("shared", 304000):
        assert {design["bytes"] for design in explore(mdsdf, graph, "--buffers", approach)["front"]} == {size}
    text = mdsdf("explore", graph).stdout
    assert "304000" in text and "core0" in text and "exact" in text


def test_sharing_is_slower_where_the_ring_fits_no_scratchpad(mdsdf):
    """The ring is written once and read twice, for 4 ticks each, in the one global memory."""
    found = explore(mdsdf, mdsdf.project / "graphs" / "analysis" / "multicast.yaml", "--set", "result=1000")
    assert min(triples(found["started_from"]["shared"]))[0] == 12
    period, size, _ = min(triples(found))
    assert period < 12 and size == 2 * (3 * 38000 + 2 * 1000)


def test_time_limit(mdsdf):
    folder = mdsdf.project / "graphs" / "analysis"
    args = folder / "stitching.yaml", "--platform", folder / "platform.yaml", "--effort", 1000, "--time-limit"
    assert not explore(mdsdf, *args, 0.2)["complete"]
    assert "incomplete" in mdsdf("explore", *args, 0).stdout


def test_a_platform_file_replaces_the_graphs(mdsdf):
    other = mdsdf.write("params: {n: 2}\nplatform: {cores: [{type: big, count: $n}]}", "other.yaml")
    assert triples(explore(mdsdf, mdsdf.write(PAIR % "" + ONE_CORE), "--platform", other)) == [(3, 8, 1), (2, 8, 2)]
    assert "'platform'" in mdsdf("explore", "graph.yaml", "--platform", mdsdf.write("cores: []", "x"), status=2).stderr
    assert "missing.yaml" in mdsdf("explore", "graph.yaml", "--platform", "missing.yaml", status=2).stderr


@pytest.mark.parametrize("arc, platform, words", [
    ("", "", "no platform"),
    ("", "platform: 3", "must be a map"),
    ("", "platform: {cores: []}", "at least one"),
    ("", "platform: {cores: [{count: 2}]}", "lacks 'type'"),
    ("", "platform: {cores: [{type: big, scratchpd: 1}]}", "scratchpad"),
    ("", "platform: {cores: [{type: big, count: 10^9}]}", "1024 cores"),
    ("", "platform: {cores: [{type: bog}]}", "no core can run 'A'"),
    ("", "platform: {cores: [{type: big}], bandwidth: {global: 0}}", "positive"),
    ("", "platform: {cores: [{type: big}], bandwidth: {global: 1e-30}}", "2^53"),
    ("", "platform: {cores: [{type: big, scratchpad: 7}], memory: 7}", "do not fit"),
    (", before: 5", ONE_CORE, "needs at least 6"),
    (", after: 40, capacity: 50", ONE_CORE, "32 iterations"),
    (", produce: 100000", ONE_CORE, "100001 firings, and the limit is 100000"),
])
def test_refusals(mdsdf, arc, platform, words):
    message = mdsdf("explore", mdsdf.write(PAIR % arc + platform), status=2).stderr
    assert words in message and message.startswith("graph.yaml:")
