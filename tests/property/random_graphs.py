"""Seeded random graphs that are consistent by construction."""
import math
import random

import numpy as np

from naive import AXES

BORDERS = ["zero", "zero", "nearest", "reflect", "mirror", "wrap"]
STORED = ["row", "col", "plane", "frame"]


class Builder:
    """Grows a graph from one source. `tokens` is each star's output in one firing of a Generate, or in the file."""

    def __init__(self, seed, large=False):
        self.rng = rng = random.Random(seed)
        self.time = rng.choice([1, 1, 1, 3, 3, 3, 0])
        self.seed, self.large = seed, large
        self.stars, self.arcs, self.tokens, self.files = {}, [], {}, {}
        self.graph = {"time": AXES[self.time], "stars": self.stars, "arcs": self.arcs}
        shape = [rng.choice([1, 2, 3, 4, 6]), rng.choice([1, 2, 4, 6]), rng.choice([1, 1, 1, 2]), 1]
        length = rng.randint(1, 3)
        if large:
            shape[:2] = rng.choice([[1, 120_000], [2, 66_000], [384, 516], [720, 258], [48, 60], [12, 12]])
            length = max(length, rng.choice([200_000, 700_000]) // math.prod(shape))
        if rng.random() < 0.3:
            self.add_file(shape, length)
        else:
            self.graph["iterations"] = length
            expr = f"({rng.randint(1, 7)} * row + {rng.randint(1, 7)} * col + 3 * plane + 5 * frame + row * col) % 13"
            self.add({"type": "Generate", "out": shape, "expr": expr, "dtype": "float64"}, shape)

    def add_file(self, shape, length):
        whole = list(shape)
        whole[self.time] = shape[self.time] * length + self.rng.randint(0, 2)
        name = self.add({"type": "ReadArray"}, shape)
        self.files[name] = np.random.default_rng(self.rng.getrandbits(32)).standard_normal(whole)

    def add(self, star, tokens):
        name = f"g{self.seed}s{len(self.stars)}"
        self.stars[name], self.tokens[name] = star, list(tokens)
        if star["type"] in ("ReadArray", "WriteArray"):
            star.update(path=f"{name}.npy", axes=STORED)
        return name

    def connect(self, writer, reader, chance=0.25):
        rng, arc = self.rng, {"from": writer, "to": reader}
        if rng.random() < chance:
            delay = [rng.choice([0, 0, 1, 2, -1]), rng.choice([0, 0, 1, 3, -2]), 0, 0]
            delay[self.time] = rng.choice([0, 1, 1, 2, 5] if chance < 1 else [0, 1, 2, 3, 4, 6, 12])
            if chance == 1 and self.large:
                # Long enough along time to keep a large run quick.
                delay[self.time] = rng.choice([600, 1201, 40_000] if self.time == 1 else [1, 2, 7])
            arc["delay"] = delay
            if rng.random() < 0.4:
                arc["initial"] = [1.5, -2] if self.time == 1 and rng.random() < 0.5 else -1.5
        self.arcs.append(arc)

    def block(self, tokens):
        """A rate that tiles `tokens` on the finite axes."""
        return [self.rng.choice([r for r in ([1, 1, 2, 3] if axis in (0, 1, self.time) else [1, 1, 1, 2])
                                 if tokens[axis] % r == 0 or (axis == self.time and not self.large)])
                for axis in range(4)]

    def border(self, margins):
        border = self.rng.choice(BORDERS)
        return "reflect" if border == "wrap" and margins[self.time] else border

    def fir(self):
        rng = self.rng
        size = [rng.choice([1, 1, 2, 3]), rng.choice([1, 2, 3, 5])]
        taps = [[round(rng.uniform(-1, 1) / math.prod(size), 3) for _ in range(size[1])] for _ in range(size[0])]
        return {"type": "FIR", "taps": taps, "origin": [rng.randrange(extent) for extent in size],
                "border": self.border([size[0] - 1, size[1] - 1, 0, 0])}

    def keeping_rate(self, tokens):
        """A chain of stars that writes as many tokens as it reads."""
        rng, block = self.rng, self.block(tokens)
        return rng.choice([
            lambda: [self.fir()],
            lambda: [self.fir()],
            lambda: [{"type": "Gain", "gain": rng.choice([0.5, -0.25]), "offset": 1}],
            lambda: [{"type": "Fork"}],
            lambda: [{"type": "Flip", "in": block, "axis": rng.choice(AXES[:2])}],
            lambda: [{"type": "Downsample", "in": block}, {"type": rng.choice(["Repeat", "Upsample"]), "out": block}],
        ])()

    def changing_rate(self, tokens):
        rng, block, grown = self.rng, self.block(tokens), self.block([6, 6, 1, 6 if self.time == 3 else 1])
        window = [extent + rng.choice([0, 1]) for extent in block[:2]] + block[2:]
        return rng.choice([
            {"type": "Downsample", "in": block},
            {"type": "Reduce", "in": block, "op": "sum"},
            {"type": "Repeat", "out": grown},
            {"type": "Repeat", "out": [1, 1, 1, 3 if self.time == 3 else 1]},
            {"type": "Upsample", "out": grown},
            {"type": "Transpose", "in": block},
            {"type": "Reshape", "in": block, "out": [1, math.prod(block)]},
            {"type": "Window", "in": block, "out": window, "origin": [rng.randint(0, 1), 1],
             "border": self.border([1, 1, 0, 0])},
        ])

    def follow(self, writer, star):
        block = star.get("in", [1] * 4)
        made = {"Transpose": [block[1], block[0], *block[2:]], "Flip": block}.get(star["type"], star.get("out", [1]))
        made = [*made, 1, 1, 1][:4]
        name = self.add(star, [t * p / c for t, p, c in zip(self.tokens[writer], made, block)])
        self.connect(writer, name)
        return name

    def chain(self, writer, links):
        for _ in range(links):
            for star in self.keeping_rate(self.tokens[writer]):
                writer = self.follow(writer, star)
        return writer

    def grow(self):
        rng, writer = self.rng, self.rng.choice(list(self.stars)[-3:])
        tokens, move = self.tokens[writer], rng.random()
        if move < 0.3:
            self.chain(writer, 1)
        elif move < 0.55 and math.prod(tokens) < (500_000 if self.large else 100):
            self.follow(writer, self.changing_rate(tokens))
        elif move < 0.8:
            other = rng.choice([name for name in self.stars if self.tokens[name] == tokens])
            self.connect(other, self.follow(writer, {"type": "Add"}))
        else:
            total = self.follow(writer, {"type": "Add"})
            for _ in range(rng.choice([1, 1, 2])):
                fed = self.follow(self.chain(total, rng.randint(0, 2)), {"type": "Gain", "gain": 0.25})
                self.connect(fed, total, chance=1)

    def build(self):
        for _ in range(self.rng.randint(2, 6)):
            self.grow()
        read = {arc["from"] for arc in self.arcs}
        ends = [name for name in self.stars if name not in read or self.rng.random() < 0.15] or [list(self.stars)[-1]]
        for writer in ends:
            self.follow(writer, {"type": "WriteArray"})
        return self.graph, self.files


def random_graph(seed, large=False):
    """A graph, and the tokens of its files by star."""
    return Builder(seed, large).build()
