"""The language's meaning, firing by firing and token by token, with no schedule and no buffers."""
import itertools
import math
import operator
import sys
from fractions import Fraction

import numpy as np

AXES = ["row", "col", "plane", "frame"]
sys.setrecursionlimit(200_000)


class Deadlock(Exception):
    pass


def padded(values, filler):
    return np.array([*values, *[filler] * (4 - len(values))])


def as_block(matrix):
    array = np.atleast_2d(np.array(matrix, dtype=float))
    return array.reshape(padded(array.shape, 1))


def positions(shape):
    return itertools.product(*map(range, shape))


def fold(position, extent, border):
    """Where a position outside the space finds its token; None for a zero."""
    while not 0 <= position < extent:
        if border == "zero":
            return None
        if border == "nearest" or extent == 1:
            return min(max(position, 0), extent - 1)
        if border == "wrap":
            return position % extent
        skip = border == "mirror"
        position = -position - 1 + skip if position < 0 else 2 * extent - 1 - skip - position
    return position


class Star:
    """Rates and margins from the settings, and one firing on arrays with the axes (row, col, plane, frame)."""

    def __init__(self, settings):
        self.settings, self.type = settings, settings["type"]
        self.consumed, self.produced = padded(settings.get("in", []), 1), padded(settings.get("out", []), 1)
        self.before = self.after = np.zeros(4, int)
        self.border = settings.get("border", "zero")
        if self.type == "FIR":
            self.taps = as_block(settings["taps"])
            self.after = padded(settings["origin"], 0)
            self.before = self.taps.shape - self.after - 1
        if self.type == "Window":
            self.before = padded(settings["origin"], 0)
            self.after = np.maximum(self.produced - self.before - self.consumed, 0)
        if self.type == "Transpose":
            self.produced = self.consumed[[1, 0, 2, 3]]
        if self.type == "Flip":
            self.produced = self.consumed
        self.reach = np.stack([self.before, self.consumed, self.after], 1).tolist()
        self.borders = [self.border if margin else "zero" for margin in self.before + self.after]

    def fire(self, index, blocks):
        settings, x = self.settings, blocks[0] if blocks else None
        if self.type == "Generate":
            grid = np.indices(self.produced) + (index * self.produced).reshape(4, 1, 1, 1, 1)
            return eval(settings["expr"], dict(zip(AXES, grid))).astype(float)
        if self.type == "ReadArray":
            return settings["tokens"][index].reshape(1, 1, 1, 1)
        if self.type == "Upsample":
            return np.pad(x, [(0, extent - 1) for extent in self.produced])
        if self.type == "Reshape":
            return x.transpose(3, 0, 1, 2).reshape(self.produced[[3, 0, 1, 2]]).transpose(1, 2, 3, 0)
        return {
            "Add": lambda: sum(blocks),
            "Downsample": lambda: x[:1, :1, :1, :1],
            "FIR": lambda: np.sum(np.flip(self.taps) * x, keepdims=True),
            "Flip": lambda: np.flip(x, AXES.index(settings["axis"])),
            "Fork": lambda: x,
            "Gain": lambda: settings["gain"] * x + settings.get("offset", 0),
            "Reduce": lambda: np.sum(x, keepdims=True),
            "Repeat": lambda: np.broadcast_to(x, self.produced),
            "Transpose": lambda: x.transpose(1, 0, 2, 3),
            "Window": lambda: x[tuple(map(slice, self.produced))],
            "WriteArray": lambda: x,
        }[self.type]()


class Evaluator:
    """For a connected graph whose arcs are maps, with delays on four axes. `files` gives each ReadArray's tokens."""

    def __init__(self, graph, files):
        self.time, self.arcs = AXES.index(graph["time"]), graph["arcs"]
        self.stars = {name: Star({**star, "tokens": files.get(name)}) for name, star in graph["stars"].items()}
        self.inputs = {name: [arc for arc in self.arcs if arc["to"] == name] for name in self.stars}
        self.repetitions = self.balance(files)
        self.extents = self.measure(graph.get("iterations"), files)
        self.blocks, self.open = {}, set()

    def balance(self, files):
        counts = {next(iter(self.stars)): np.full(4, Fraction(1))}
        while len(counts) < len(self.stars):
            for arc in self.arcs:
                writer, reader = arc["from"], arc["to"]
                produced, consumed = self.stars[writer].produced.tolist(), self.stars[reader].consumed.tolist()
                if writer in counts:
                    counts.setdefault(reader, counts[writer] * produced / consumed)
                if reader in counts:
                    counts.setdefault(writer, counts[reader] * consumed / produced)
        scale = [math.lcm(*(count[axis].denominator for count in counts.values())) for axis in range(4)]
        for name, tokens in files.items():
            scale = [scale[axis] if axis == self.time else tokens.shape[axis] / counts[name][axis] for axis in range(4)]
        return {name: (count * scale).astype(int) for name, count in counts.items()}

    def measure(self, iterations, files):
        """Each star's output space over the run."""
        firings = {name: tokens.shape[self.time] for name, tokens in files.items()}
        for _ in range(4 * len(self.stars)):
            for arc in self.arcs:
                if arc["from"] in firings:
                    length = firings[arc["from"]] * self.stars[arc["from"]].produced[self.time]
                    covering = -(-length // self.stars[arc["to"]].consumed[self.time])
                    firings[arc["to"]] = max(firings.get(arc["to"], 0), covering)
        iterations = iterations or max(-(-firings[name] // self.repetitions[name][self.time]) for name in firings)
        extents = {}
        for name, star in self.stars.items():
            counts = self.repetitions[name].copy()
            counts[self.time] = firings.get(name, iterations * counts[self.time])
            extents[name] = (counts * star.produced).tolist()
        return extents

    def written(self, arc, position, borders):
        """The writer's position behind a reader's, as a tuple, or else the value that stands there."""
        extent = self.extents[arc["from"]]
        position = tuple(map(fold, position, extent, borders))
        if None in position:
            return 0.0
        source = tuple(map(operator.sub, position, arc.get("delay", (0, 0, 0, 0))))
        if min(source) < 0 or any(map(operator.ge, source, extent)):
            initial = as_block(arc.get("initial", 0))
            return initial[tuple(map(operator.mod, position, initial.shape))]
        return source

    def window(self, name, index, arc):
        star = self.stars[name]
        spans = [range(i * rate - back, (i + 1) * rate + ahead) for i, (back, rate, ahead) in zip(index, star.reach)]
        return list(map(len, spans)), [self.written(arc, at, star.borders) for at in itertools.product(*spans)]

    def firing(self, name, position):
        """The firing that writes a token, and the token's place in its block."""
        return tuple(zip(*map(divmod, position, self.stars[name].produced.tolist())))

    def token(self, name, position):
        index, within = self.firing(name, position)
        if (name, index) not in self.blocks:
            if (name, index) in self.open:
                raise Deadlock
            self.open.add((name, index))
            blocks = []
            for arc in self.inputs[name]:
                shape, found = self.window(name, index, arc)
                tokens = [self.token(arc["from"], at) if isinstance(at, tuple) else at for at in found]
                blocks.append(np.array(tokens).reshape(shape))
            self.blocks[name, index] = self.stars[name].fire(index, blocks)
        return self.blocks[name, index][within]

    def output(self, name):
        return np.reshape([self.token(name, at) for at in positions(self.extents[name])], self.extents[name])
