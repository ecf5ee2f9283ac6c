"""`mdsdf analyze` against a naive simulation, brute force and worked examples."""
import itertools
import json
import math
import random
import signal
import subprocess

import pytest
from naive_timing import Arc, Net, Star, as_graph, delayed_tokens, iteration_tokens, random_graph, self_timed

PAIR = """
stars: {A: {type: Actor, time: 2}, B: {type: Actor, time: 3}}
arcs: [{from: A, to: B, produce: 2, consume: 3%s}]
"""
OVERLAPPING = "stars: {A: {type: Actor, time: 2, reentrant: true}, B: {type: Actor, time: 3, reentrant: true}}\n"
# Its front has a point for each of a billion totals.
ENDLESS = """
stars: {A: {type: Actor}, B: {type: Actor, time: 1000000000, reentrant: true}}
arcs: [A -> B]
"""


def analyze(mdsdf, graph, *args):
    return json.loads(mdsdf("analyze", mdsdf.write(graph), "--json", *args).stdout)


def refusal(mdsdf, graph, *args):
    return mdsdf("analyze", mdsdf.write(graph), *args, status=2).stderr


def net_of(stars, arcs, buffers, iterations):
    return Net(stars, arcs, {(a.writer, a.port) for a in arcs} if buffers == "shared" else set(), iterations)


def agrees_with_naive(mdsdf, graph, net, buffers):
    """Tells whether the graph runs at all."""
    state = self_timed(net, net.capacities)
    if state.period() is None:
        message = refusal(mdsdf, graph, "--buffers", buffers)
        if self_timed(net, [math.inf] * len(net.buffers)).period() is None:
            assert "capacity" not in message and ("deadlock" in message or "order" in message), graph
        else:
            assert "deadlock" in message and "capacity" in message, graph
        return False
    found = analyze(mdsdf, graph, "--buffers", buffers, "--firings", 4)
    assert found["period"] == float(state.period()), graph
    assert found["latency"] == state.completion(1), graph
    for name, star in net.stars.items():
        listed = [(*f["position"][:2], f["start"], f["end"]) for f in found["firings"] if f["star"] == name]
        assert listed == [(*star.position(n), state.starts[name][n], state.ends[name][n])
                          for n in range(4 * star.firings())], graph
    return True


@pytest.mark.parametrize("rows, windows", [(1, False), (1, True), (3, False), (3, True)])
def test_timing_equals_a_naive_simulation(mdsdf, rows, windows):
    rng, live = random.Random(rows + windows), 0
    for _ in range(30):
        stars, arcs = random_graph(rng, rng.randint(2, 4), rng.randint(0, 2), 3, rows, windows, rng.random() < 0.3)
        for arc in arcs:
            if rng.random() < 0.7:
                arc.capacity = delayed_tokens(stars, arc) + rng.randint(1, 8) * iteration_tokens(stars, arc) // 2 + 1
        buffers = rng.choice(["shared", "fifo"])
        live += agrees_with_naive(mdsdf, as_graph(stars, arcs), net_of(stars, arcs, buffers, 60), buffers)
    assert 8 <= live < 30


@pytest.mark.parametrize("border", ["zero", "nearest", "reflect", "mirror", "wrap"])
def test_borders_and_real_stars(mdsdf, border):
    """A reflected window looks ahead at the start of a run alone, and so may need more room there."""
    rng, live = random.Random(1), 0
    for _ in range(12):
        before, after = (rng.randint(0, 2), rng.randint(0, 4)), (rng.randint(0, 2), rng.randint(0, 1))
        if border == "wrap":
            before, after = (before[0], 0), (after[0], 0)
        size = [b + 1 + a for b, a in zip(before, after)]
        stars = {"A": Star((1, 1), 2), "W": Star((4, 1))}
        arc = Arc("A", "out", "W", (4, 1), (1, 1), (rng.randint(-1, 1), rng.randint(0, 1)), before, after,
                  4 * (size[1] + rng.randint(0, 1)), border)
        graph = as_graph(stars, [arc])
        graph["stars"]["W"] = {"type": "Window", "in": [1, 1], "out": size, "origin": before, "border": border}
        for key in ("consume", "before", "after"):
            del graph["arcs"][0][key]
        live += agrees_with_naive(mdsdf, graph, net_of(stars, [arc], "shared", 30), "shared")
    assert live >= 6


@pytest.mark.parametrize("seed", range(10))
def test_front_equals_brute_force(mdsdf, seed):
    rng = random.Random(seed)
    while True:
        stars, arcs = random_graph(rng, rng.randint(2, 3), seed % 2, 2, 1 + seed // 6, windows=seed % 3 == 0)
        buffers = rng.choice(["shared", "fifo"])
        net = net_of(stars, arcs, buffers, 36)
        unlimited = self_timed(net, net.capacities).period()
        if unlimited and len(net.buffers) == 2 and self_timed(net, [8, 8]).period() == unlimited:
            break
    wanted = []
    for total in itertools.count(2):
        periods = [self_timed(net, [a, total - a]).period() for a in range(1, total)]
        best = min((period for period in periods if period is not None), default=None)
        if best is not None and (not wanted or best < wanted[-1][1]):
            wanted.append((total, best))
        if best == unlimited:
            break
    graph = as_graph(stars, arcs)
    front = analyze(mdsdf, graph, "--tradeoff", "--buffers", buffers)["tradeoff"]
    assert [(point["tokens"], point["period"]) for point in front] == [(t, float(p)) for t, p in wanted]
    for point, (total, period) in zip(front, wanted):
        assert self_timed(net, [buffer["tokens"] for buffer in point["buffers"]]).period() == period
        least = analyze(mdsdf, graph, "--period", f"{float(period):.10g}", "--buffers", buffers)["least_buffers"]
        assert least["tokens"] == total


def test_tables(mdsdf):
    done = mdsdf("analyze", mdsdf.write(PAIR % ""), "--tradeoff", "--period", 7.5)
    lines = [line.split() for line in done.stdout.splitlines()]
    assert lines[0][:2] == ["period", "6"] and lines[2][:2] == ["latency", "10"]
    assert ["critical", "cycle", "A"] in lines
    assert [line[:3] for line in lines if line[3:4] and line[3].startswith("0.")] == [
        ["4", "16", "12"], ["5", "20", "10"], ["6", "24", "8"], ["7", "28", "7"], ["8", "32", "6"]]
    assert lines[-1] == ["A.out", "B.in", "7", "28"]
    assert done.stderr.count("found:") == 5


def test_critical_cycle_names_the_loop_alone(mdsdf):
    found = analyze(mdsdf, """
stars: {C: {type: Actor, time: 2}, feed: {type: Actor}, A: {type: Actor, time: 2}, B: {type: Actor, time: 3}}
arcs: [feed -> A, A -> B, B -> C, {from: C, to: A, delay: 2}]
""")
    assert (found["period"], found["critical_cycle"]) == (3.5, ["C", "A", "B"])


def test_unlimited_rate(mdsdf):
    graph = OVERLAPPING + "arcs: [A -> B]"
    found = analyze(mdsdf, graph)
    assert (found["period"], found["throughput"], found["critical_cycle"], found["latency"]) == (0, None, [], 5)
    assert "period is 0" in refusal(mdsdf, graph, "--tradeoff")
    # A token holds its room for 5 ticks.
    assert analyze(mdsdf, graph, "--period", 0.000001)["least_buffers"]["tokens"] == 5000000
    assert "limit" in refusal(mdsdf, graph, "--period", 1e-15)


def test_a_long_delay_is_not_simulated(mdsdf):
    found = analyze(mdsdf, OVERLAPPING + "arcs: [A -> B, {from: B, to: A, delay: 100000000000}]")
    assert found["period"] == 5 / 100000000000


def test_a_repeat_of_frames_takes_its_tick(mdsdf):
    found = analyze(mdsdf, """
time: frame
stars: {A: {type: Actor, time: 2}, R: {type: Repeat, out: [1, 1, 1, 3]}, B: {type: Actor, time: 4}}
arcs: [A -> R, R -> B]
""")
    assert found["latency"] == 2 + 1 + 3 * 4


def test_tradeoff_disregards_a_capacity_that_deadlocks(mdsdf):
    graph = PAIR % ", capacity: 3"
    assert "needs at least 4" in refusal(mdsdf, graph)
    found = analyze(mdsdf, graph, "--tradeoff")
    assert found["period"] is None and found["tradeoff"][0]["tokens"] == 4


@pytest.mark.parametrize("graph, args, words", [
    (PAIR % "", ["--period", 5], "with unlimited room it is 6"),
    (PAIR % "", ["--period", 0], "positive"),
    (PAIR % "", ["--firings", 10**9], "too many firings"),
    (PAIR % ", capacity: 2^50", [], "2^40"),
    (PAIR % ", delay: 2^50", [], "2^40"),
    (PAIR % ", after: 10^9", [], "too large"),
    (PAIR.replace("time: 2", "time: 2^60") % "", [], "2^53"),
    (OVERLAPPING + "arcs: [{from: A, to: B, produce: [100000, 100000]}]", [],
     "10000000001 firings, and the limit is 10000000"),
    (OVERLAPPING + "arcs: [A -> B, B -> A]", [], "deadlock"),
    (OVERLAPPING + "arcs: [{from: A, to: B, produce: [3, 1]}, {from: B, to: B, delay: [-1, 0]}]", [], "in the order"),
])
def test_refusals(mdsdf, graph, args, words):
    assert words in refusal(mdsdf, graph, *args)


def check_partial_front(found):
    assert not found["complete"]
    for i, point in enumerate(found["tradeoff"][2:-1], 2):
        assert point["tokens"] == i + 1 and point["period"] == (10**9 + 1) / (i + 1)


def test_time_limit(mdsdf):
    check_partial_front(analyze(mdsdf, ENDLESS, "--tradeoff", "--time-limit", 0.01))
    found = analyze(mdsdf, ENDLESS, "--period", 2, "--time-limit", 0)
    assert not found["complete"] and found["least_buffers"] is None
    assert "incomplete" in mdsdf("analyze", "graph.yaml", "--tradeoff", "--time-limit", 0).stdout


def test_interrupt(mdsdf):
    with subprocess.Popen([mdsdf.binary, "analyze", mdsdf.write(ENDLESS), "--tradeoff", "--json"], cwd=mdsdf.folder,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("found:")
        process.send_signal(signal.SIGINT)
        found = json.loads(process.communicate()[0])
    assert process.returncode == 0 and found["tradeoff"]
    check_partial_front(found)
