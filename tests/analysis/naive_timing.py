"""The timing rules applied to single tokens and single ticks, and random graphs to apply them to. Time is col."""
import itertools
import math
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction


@dataclass
class Star:
    repetitions: tuple
    time: int = 1
    reentrant: bool = False
    is_fork: bool = False

    def firings(self):
        return math.prod(self.repetitions)

    def position(self, n):
        return n % self.repetitions[0], n // self.repetitions[0]


@dataclass
class Arc:
    writer: str
    port: str
    reader: str
    produce: tuple
    consume: tuple
    delay: tuple = (0, 0)
    before: tuple = (0, 0)
    after: tuple = (0, 0)
    capacity: float = math.inf
    border: str = "zero"
    first: int = 0  # the number of the arc that leaves the writer


def as_graph(stars, arcs):
    def star(s):
        return {"type": "Fork"} if s.is_fork else {"type": "Actor", "time": s.time, "reentrant": s.reentrant}

    def arc(a):
        written = {"from": f"{a.writer}.{a.port}", "to": a.reader, "delay": a.delay}
        if not stars[a.writer].is_fork:
            written["produce"] = a.produce
        if not stars[a.reader].is_fork:
            written.update(consume=a.consume, before=a.before, after=a.after)
        return written if a.capacity == math.inf else {**written, "capacity": a.capacity}

    return {"time": "col", "stars": {name: star(s) for name, s in stars.items()}, "arcs": [arc(a) for a in arcs]}


def random_graph(rng, count, extra_arcs, most, rows=1, windows=False, fork=False):
    """A consistent, connected graph. It may deadlock."""
    def pair():
        return rng.randint(1, rows), rng.randint(1, most)

    def margin():
        return (rng.choice([0, 0, rows - 1]), rng.choice([0, 0, 1, 2])) if windows else (0, 0)

    shapes = [pair() for _ in range(count)]
    common = [math.gcd(*axis) for axis in zip(*shapes)]
    stars = {f"s{i}": Star((r // common[0], c // common[1]), rng.choice([0, 1, 2, 3, 5, 7]), rng.random() < 0.4)
             for i, (r, c) in enumerate(shapes)}
    ends = [(rng.randrange(i), i) for i in range(1, count)]
    ends += [(rng.randrange(count), rng.randrange(count)) for _ in range(extra_arcs)]
    arcs = []
    for i, j in ends:
        writer, reader = stars[f"s{i}"].repetitions, stars[f"s{j}"].repetitions
        space = [math.lcm(w, r) * rng.choice([1, 1, 2]) for w, r in zip(writer, reader)]
        space[0] = space[0] if rows > 1 else 1
        port = f"o{len(arcs)}"
        for other in arcs:
            same = [p * w for p, w in zip(other.produce, writer)]
            if other.writer == f"s{i}" and all(s % r == 0 for s, r in zip(same, reader)) and rng.random() < 0.7:
                port, space = other.port, same
        delay = rng.choice([0, 0, 0, 1, 2]) if i < j else rng.randint(space[1] // 2 + 1, 2 * space[1] + 1)
        shift = rng.choice([0, 0, 1, -1]) if space[0] > 1 else 0
        arcs.append(Arc(f"s{i}", port, f"s{j}", tuple(s // w for s, w in zip(space, writer)),
                        tuple(s // r for s, r in zip(space, reader)), (shift, delay), margin(), margin()))
    if fork:
        old = arcs[0]
        stars["fork"] = Star(tuple(p * r for p, r in zip(old.produce, stars[old.writer].repetitions)), is_fork=True)
        arcs = [replace(a, writer="fork", port="out", produce=(1, 1)) if a.port == old.port else a for a in arcs]
        arcs.insert(0, Arc(old.writer, old.port, "fork", old.produce, (1, 1)))
    return stars, arcs


def iteration_tokens(stars, arc):
    return math.prod(arc.produce) * stars[arc.writer].firings()


def delayed_tokens(stars, arc):
    return arc.delay[1] * arc.produce[0] * stars[arc.writer].repetitions[0]


class Link:
    """The tokens that each firing of a reader reads, and how many of them it is the last to read."""

    def __init__(self, stars, arc, buffer, iterations):
        self.arc, self.buffer = arc, buffer
        writer, reader = stars[arc.writer], stars[arc.reader]
        rows = arc.consume[0] * reader.repetitions[0]
        self.writers, last = [], {}
        for n in range((iterations + 4) * reader.firings()):
            spans = [range(f * c - b, (f + 1) * c + a)
                     for f, c, b, a in zip(reader.position(n), arc.consume, arc.before, arc.after)]
            seen = [(self.bordered(row, rows), self.bordered(col, 10**9)) for row, col in itertools.product(*spans)]
            tokens = [(row - arc.delay[0], col - arc.delay[1]) for row, col in seen if None not in (row, col)]
            tokens = [(row, col) for row, col in tokens if 0 <= row < rows]
            last.update((token, n) for token in tokens)
            self.writers.append({self.writer_of(writer, token) for token in tokens if token[1] >= 0})
        self.frees = Counter(last.values())
        self.read = Counter(self.writer_of(writer, token) for token in last if token[1] >= 0)
        self.initial = sum(col < 0 for _, col in last)

    def writer_of(self, writer, token):
        return token[1] // self.arc.produce[1] * writer.repetitions[0] + token[0] // self.arc.produce[0]

    def bordered(self, at, extent):
        border = self.arc.border
        while not 0 <= at < extent:
            if border == "zero":
                return None
            at = {"nearest": (0, extent - 1), "wrap": (at + extent, at - extent),
                  "reflect": (-1 - at, 2 * extent - 1 - at), "mirror": (-at, 2 * extent - 2 - at)}[border][at > 0]
        return at


class Net:
    """A graph's buffers, given the outputs that are shared, as (star, port)."""

    def __init__(self, stars, arcs, shared, iterations):
        self.stars, self.iterations = dict(stars), iterations
        arcs = [replace(arc, first=i) for i, arc in enumerate(arcs)]
        for feed in [a for a in arcs if stars[a.reader].is_fork and (a.writer, a.port) in shared]:
            del self.stars[feed.reader]
            arcs = [replace(a, writer=feed.writer, port=feed.port, produce=feed.produce, first=feed.first,
                            capacity=a.capacity + feed.capacity) if a.writer == feed.reader else a
                    for a in arcs if a is not feed]
        keys = [(a.writer, a.port) if (a.writer, a.port) in shared else a.first for a in arcs]
        order = list(dict.fromkeys(key for _, key in sorted(zip(arcs, keys), key=lambda pair: pair[0].first)))
        self.links = [Link(stars, arc, order.index(key), iterations) for arc, key in zip(arcs, keys)]
        self.buffers = [[link for link in self.links if link.buffer == i] for i in range(len(order))]
        self.capacities = [max(link.arc.capacity for link in links) for links in self.buffers]
        self.inputs = {name: [link for link in self.links if link.arc.reader == name] for name in self.stars}
        self.outputs = {name: [link for link in self.links if link.arc.writer == name] for name in self.stars}


class State:
    def __init__(self, net, capacities):
        self.net, self.capacities = net, capacities
        self.starts = {name: [] for name in net.stars}
        self.ends = {name: {} for name in net.stars}
        self.backlog = {link: link.initial for link in net.links}
        self.overfull = any(link.initial > capacities[link.buffer] for link in net.links)

    def is_ready(self, name):
        n = len(self.starts[name])
        return (not self.overfull and n < self.net.iterations * self.net.stars[name].firings()
                and all(link.writers[n] <= self.ends[link.arc.writer].keys() for link in self.net.inputs[name])
                and all(self.backlog[link] + math.prod(link.arc.produce) <= self.capacities[link.buffer]
                        for link in self.net.outputs[name]))

    def start(self, name, now):
        n = len(self.starts[name])
        self.starts[name].append(now)
        for link in self.net.outputs[name]:
            self.backlog[link] += link.read[n]
        return n

    def end(self, name, n, now):
        self.ends[name][n] = now
        for link in self.net.inputs[name]:
            self.backlog[link] -= link.frees[n]

    def completed(self):
        return min(len(self.ends[name]) // star.firings() for name, star in self.net.stars.items())

    def completion(self, iterations):
        return max(self.ends[name][iterations * star.firings() - 1] for name, star in self.net.stars.items())

    def period(self):
        """From iterations that are far from both ends of the run; None for a deadlock."""
        last = self.net.iterations * 2 // 3
        if self.completed() < last:
            return None
        times = [self.completion(i) for i in range(last // 3, last)]
        for span in range(1, len(times) // 2):
            if len({b - a for a, b in zip(times, times[span:])}) == 1:
                return Fraction(times[span] - times[0], span)
        raise AssertionError("the run is too short to repeat")


def self_timed(net, capacities):
    state, running, now = State(net, capacities), [], 0
    while True:
        for name, star in net.stars.items():
            while (star.reentrant or len(state.starts[name]) == len(state.ends[name])) and state.is_ready(name):
                running.append((now + star.time, name, state.start(name, now)))
        if not running:
            return state
        now = min(running)[0]
        for _, name, n in [firing for firing in running if firing[0] == now]:
            state.end(name, n, now)
        running = [firing for firing in running if firing[0] > now]


def mapped(net, cores, memories, ticks, bandwidth):
    """`cores` has each star's core, `memories` each buffer's (None if global), and `ticks` each star's time there."""
    def steps(name):
        def move(buffer, tokens):
            memory = memories[buffer]
            rate = bandwidth["global" if memory is None else "scratchpad"]
            return [] if memory == cores[name] else [[("memory", memory), math.ceil(4 * tokens / rate)]]

        windows = [(link.buffer, math.prod(map(sum, zip(link.arc.before, link.arc.consume, link.arc.after))))
                   for link in net.inputs[name]]
        blocks = sorted({(link.buffer, math.prod(link.arc.produce)) for link in net.outputs[name]})
        return [*(step for read in windows for step in move(*read)), [None, max(ticks[name], 1)],
                *(step for write in blocks for step in move(*write))]

    state, work, holders = State(net, net.capacities), {}, {}
    for now in itertools.count():
        for core in set(cores.values()) - work.keys():
            ready = [(len(state.starts[name]) // star.firings(), i, name)
                     for i, (name, star) in enumerate(net.stars.items())
                     if cores[name] == core and state.is_ready(name)]
            if ready and min(ready)[0] < state.completed() + 32:
                name = min(ready)[2]
                work[core] = name, state.start(name, now), steps(name)
        if not work:
            return state
        active = [core for core, (_, _, left) in sorted(work.items())
                  if left[0][0] is None or holders.setdefault(left[0][0], core) == core]
        for core in active:
            name, n, left = work[core]
            left[0][1] -= 1
            if left[0][1] == 0:
                holders.pop(left.pop(0)[0], None)
            if not left:
                state.end(name, n, now + 1)
                del work[core]
