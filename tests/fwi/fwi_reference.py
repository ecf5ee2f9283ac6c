"""Full waveform inversion as plainly as it can be written: stored matrices, direct solves, double precision."""
from dataclasses import asdict, dataclass

import numpy as np
from scipy.special import h1vp, hankel1, jv, jvp


@dataclass
class Survey:
    cell: float = 5
    c0: float = 2000
    sources: int = 7
    receivers: int = 7
    frequencies: int = 6
    fmin: float = 10
    fmax: float = 40
    spread: float = 512
    height: float = 5

    def settings(self):
        return asdict(self)

    def wavenumbers(self):
        return 2 * np.pi * np.linspace(self.fmin, self.fmax, self.frequencies) / self.c0

    # Places are complex numbers, x + jz.
    def antennas(self, count):
        return self.spread * (np.arange(count) - (count - 1) / 2) / max(count - 1, 1) - 1j * self.height

    def cells(self, shape):
        row, col = np.indices(shape)
        return (self.cell * (col + 0.5 - shape[1] / 2 + 1j * (row + 0.5))).ravel()

    def incident(self, shape, count):
        """[frequency, antenna, cell]"""
        distance = abs(self.antennas(count)[:, None] - self.cells(shape))
        return 0.25j * hankel1(0, self.wavenumbers()[:, None, None] * distance)

    def total(self, chi, count):
        cells, fields = self.cells(chi.shape), self.incident(chi.shape, count)
        distances, which = np.unique(abs(cells[:, None] - cells), return_inverse=True)
        for f, k in enumerate(self.wavenumbers()):
            coupling = ((k * self.cell) ** 2 * 0.25j * hankel1(0, k * distances[1:]))
            ka = k * self.cell / np.sqrt(np.pi)
            coupling = np.append(0.5j * np.pi * ka * hankel1(1, ka) - 1, coupling)[which].reshape(chi.size, chi.size)
            fields[f] = np.linalg.solve(np.eye(chi.size) + coupling * chi.ravel(), fields[f].T).T
        return fields

    def kappa(self, p, q):
        """[source, receiver, frequency, cell]"""
        return np.einsum("f,fsn,frn->srfn", -(self.wavenumbers() * self.cell) ** 2, p, q)

    def data(self, chi, born=False):
        p = self.incident(chi.shape, self.sources) if born else self.total(chi, self.sources)
        return self.kappa(p, self.incident(chi.shape, self.receivers)) @ chi.ravel()

    def cylinder(self, centre, radius, speed):
        """The field that a disc scatters, from its series in cylindrical waves."""
        n, k = np.arange(-30, 31)[:, None, None], self.wavenumbers()
        inside, outside, ratio = k * radius * self.c0 / speed, k * radius, self.c0 / speed
        strength = -((ratio * jvp(n, inside) * jv(n, outside) - jv(n, inside) * jvp(n, outside))
                     / (ratio * jvp(n, inside) * hankel1(n, outside) - jv(n, inside) * h1vp(n, outside)))

        def waves(count, turn):
            place = (self.antennas(count) - centre)[:, None]
            return hankel1(n, k * abs(place)) * np.exp(turn * n * np.angle(place))

        return 0.25j * np.einsum("nf,nsf,nrf->srf", strength[:, 0], waves(self.sources, -1j), waves(self.receivers, 1j))

    def invert(self, data, shape, outer, inner, penalty):
        """Returns the model and each step's misfit."""
        def difference(n):
            matrix = np.eye(n, k=1) - np.eye(n)
            matrix[-1] = 0
            return matrix

        rows, cols = shape
        chi, misfits = np.zeros(rows * cols), []
        operators = [np.kron(difference(rows), np.eye(cols)), np.kron(np.eye(rows), difference(cols)), np.eye(chi.size)]
        w = 1 / (self.frequencies * np.sum(abs(data) ** 2, axis=(0, 1)))
        for _ in range(outer):
            model = chi.reshape(shape)
            kappa = self.kappa(self.total(model, self.sources), self.total(model, self.receivers))
            residual = data - self.data(model)
            light = np.einsum("f,srfn->n", w, abs(kappa) ** 2)
            last = None
            for _ in range(inner):
                misfits.append(np.sum(w * abs(residual) ** 2))
                b = [penalty * share * np.sqrt(misfits[-1] / ((D @ chi) ** 2 + 1e-5)) / chi.size
                     for share, D in zip([1, 1, 0.5], operators)]
                g = np.einsum("srf,srfn->n", (w * residual).conj(), kappa).real
                g -= sum(D.T @ (bi * (D @ chi)) for bi, D in zip(b, operators))
                direction = pg = g / (light + 2 * b[0] + 2 * b[1] + b[2])
                if last:
                    direction = pg + max(0, (g - last[0]) @ pg / (last[0] @ last[1])) * last[2]
                last = g, pg, direction
                u = kappa @ direction
                curvature = np.sum(w * abs(u) ** 2) + sum(bi @ (D @ direction) ** 2 for bi, D in zip(b, operators))
                alpha = g @ direction / curvature
                chi, residual = chi + alpha * direction, residual - alpha * u
        return chi.reshape(shape), np.array([misfits])
