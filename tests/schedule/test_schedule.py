"""Orders and buffer sizes against published results and formulas, and what deadlocks say."""
import functools
import json
import math
import random
import re

import numpy as np
import pytest


def actors(*arcs, **top):
    """Each arc is (from, to, produce, consume), and perhaps a dict of its other keys."""
    return {**top, "stars": {name: {"type": "Actor"} for arc in arcs for name in arc[:2]},
            "arcs": [{**dict(zip(("from", "to", "produce", "consume"), arc)), **dict(*arc[4:])} for arc in arcs]}


def chain(rates, **keys):
    return actors(*((f"s{i}", f"s{i + 1}", *rate[:2], {"bytes": 1, **keys, **dict(*rate[2:])})
                    for i, rate in enumerate(rates)))


def scheduled(mdsdf, graph, *args):
    return json.loads(mdsdf("schedule", mdsdf.write(graph), "--json", *args).stdout)


def order(listing):
    return "".join(firing[0] for firing in listing)


def test_chen_and_lees_figure_3_is_printed_as_ranges(mdsdf):
    text = mdsdf("schedule", mdsdf.write(actors(("A", "B", [2, 1], [1, 3])))).stdout
    assert "Time axis: col" in text and "A[0,0..2] B[0..1,0]" in text and re.search(r"total +24\n", text)


@pytest.mark.parametrize("strategy, firings, tokens", [("flat", "AAABB", 6), ("compact", "AABAB", 4)])
def test_a_rate_change(mdsdf, strategy, firings, tokens):
    found = scheduled(mdsdf, actors(("A", "B", 2, 3)), "--expand", "--strategy", strategy)
    assert (order(found["firings"]), found["prologue"], found["buffers"][0]["tokens"]) == (firings, [], tokens)


# The three totals are those of Murthy, Bhattacharyya and Lee's CD-to-DAT converter.
@pytest.mark.parametrize("strategy, tokens", [("flat", 1021), ("nested", 264), ("compact", 32)])
def test_cd_to_dat(mdsdf, strategy, tokens):
    graph = chain([(1, 1), (2, 3), (2, 7), (8, 7), (5, 1)])
    assert scheduled(mdsdf, graph, "--strategy", strategy)["total_bytes"] == tokens


@pytest.mark.parametrize("seed", range(12))
def test_compact_reaches_the_bound_of_each_arc_of_a_chain(mdsdf, seed):
    rng = random.Random(seed)
    rates = [(rng.randint(1, 9), rng.randint(1, 9), {"delay": rng.choice([0, 0, 1, 4, 30])}) for _ in range(4)]
    least = [max(keys["delay"], p + c - math.gcd(p, c) + keys["delay"] % math.gcd(p, c)) for p, c, keys in rates]
    assert [buffer["tokens"] for buffer in scheduled(mdsdf, chain(rates), "--strategy", "compact")["buffers"]] == least


@pytest.mark.parametrize("seed", range(12))
def test_nested_is_the_best_of_all_bracketings(mdsdf, seed):
    rng = random.Random(seed)
    rates = [(rng.randint(1, 8), rng.randint(1, 8)) for _ in range(5)]
    found = scheduled(mdsdf, chain(rates), "--strategy", "nested")
    counts = [star["repetitions"][1] for star in found["stars"].values()]

    @functools.cache
    def totals(first, last):
        loops = math.gcd(*counts[first:last + 1])
        return {0} if first == last else {left + right + counts[cut] * rates[cut][0] // loops
                                          for cut in range(first, last)
                                          for left in totals(first, cut) for right in totals(cut + 1, last)}

    assert found["total_bytes"] == min(totals(0, len(rates)))


def test_compact_keeps_only_the_rows_under_a_window(mdsdf):
    graph = actors(("A", "B", [1, 1], [1, 1], {"before": [1, 1], "after": [1, 1]}), ("B", "C", [1, 1], [500, 700]),
                   time="frame")
    assert scheduled(mdsdf, graph, "--strategy", "compact")["buffers"][0]["box"] == [3, 700, 1, 1]


def test_compact_weaves_a_rate_change_along_rows(mdsdf):
    assert scheduled(mdsdf, chain([([5, 1], [7, 1])]), "--strategy", "compact")["total_bytes"] == 11


def test_looking_ahead_gives_a_prologue(mdsdf):
    found = scheduled(mdsdf, actors(("A", "B", 2, 1, {"after": [0, 3]})), "--expand")
    assert found["prologue"] == [["A", 0, 0, 0, 0], ["A", 0, 1, 0, 0]]
    assert found["firings"] == [["A", 0, 2, 0, 0], ["B", 0, 0, 0, 0], ["B", 0, 1, 0, 0]]


@pytest.mark.parametrize("buffers, total", [("shared", 6), ("fifo", 12)])
def test_readers_share_one_buffer(mdsdf, buffers, total):
    graph = actors(("A", "B", 2, 3, {"from": "A.out"}), ("A", "C", 2, 6, {"from": "A.out"}))
    assert scheduled(mdsdf, graph, "--buffers", buffers)["total_bytes"] == 4 * total


def test_planning_does_not_visit_firings(mdsdf, strategy):
    graph = actors(("A", "B", [10 ** 6, 10 ** 6], 1), ("B", "C", 1, [2, 5]))
    assert scheduled(mdsdf, graph, "--strategy", strategy)["stars"]["C"]["repetitions"] == [500_000, 200_000, 1, 1]
    assert "limit" in mdsdf("schedule", "graph.yaml", "--expand", status=2).stderr


# A loop of two stars runs if and only if it holds p + c - gcd(p, c) tokens.
@pytest.mark.parametrize("p, c", [(1, 1), (2, 3), (4, 6), (147, 160)])
def test_a_deadlock_names_its_loop_and_the_delay_that_cures_it(mdsdf, strategy, p, c):
    enough = p + c - math.gcd(p, c)
    scheduled(mdsdf, actors(("A", "B", p, c), ("B", "A", c, p, {"delay": enough})), "--strategy", strategy)
    starved = actors(("A", "B", p, c), ("B", "A", c, p, {"delay": enough - 1}))
    message = mdsdf("schedule", mdsdf.write(starved), "--strategy", strategy, status=2).stderr
    assert re.search(r"error: deadlock: the loop (A -> B -> A|B -> A -> B)", message)
    assert f"B -> A delay: {enough}\n" in message


def test_a_window_that_reaches_round_a_loop_deadlocks(mdsdf):
    graph = actors(("A", "B", 1, 1, {"after": [0, 2]}), ("B", "A", 1, 1, {"delay": 1}))
    message = mdsdf("schedule", mdsdf.write(graph), status=2).stderr
    assert "'B' looks [0, 2] ahead" in message and "delay: 3" in message


def test_opposed_delays_deadlock(mdsdf):
    graph = actors(("S", "A", [9, 9], 1), ("A", "A", 1, 1, {"delay": [1, 0]}), ("A", "A", 1, 1, {"delay": [-1, 0]}),
                   time="frame")
    assert "deadlock" in mdsdf("schedule", mdsdf.write(graph), status=2).stderr


def test_a_capacity_is_allocated_exactly_or_deadlocks(mdsdf, strategy):
    assert scheduled(mdsdf, chain([(2, 3)], capacity=5), "--strategy", strategy)["total_bytes"] == 5
    message = mdsdf("schedule", mdsdf.write(chain([(2, 3)], capacity=3)), "--strategy", strategy, status=2).stderr
    assert "deadlock" in message and "capacity" in message


def test_a_run_stays_within_a_capacity(mdsdf, strategy):
    mdsdf("run", mdsdf.write("""
iterations: 50
stars:
  x: {type: Generate, out: 2, expr: col}
  sum: {type: Reduce, in: 3, op: sum}
  y: {type: WriteArray, path: y.npy}
arcs: [{from: x, to: sum, capacity: 4}, sum -> y]
"""), "--strategy", strategy)
    assert np.array_equal(mdsdf.load("y.npy"), np.arange(300).reshape(-1, 3).sum(axis=1))
