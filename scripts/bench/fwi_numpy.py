"""The algorithm of graphs/fwi in vectorised NumPy and SciPy, in single precision, with the default survey's geometry.

It has the same savings as mdsdf: q is p, transforms skip their padding, and solves start from the last pass's fields.
"""
import numpy as np
from scipy import fft, special

from .harness import Array

CELL, C0, FMIN, FMAX, SPREAD, HEIGHT = 5.0, 2000.0, 10.0, 40.0, 512.0, 5.0


def green(phase: Array) -> Array:
    field: Array = (0.25j * special.j0(phase) - 0.25 * special.y0(phase)).astype(np.complex64)
    return field


def inner_products(x: Array, y: Array) -> Array:
    products: Array = (x.conj()[:, None, :] @ y[:, :, None])[:, 0]
    return products


def differences(v: Array) -> list[Array]:
    down, across = np.zeros_like(v), np.zeros_like(v)
    down[:-1], across[:, :-1] = v[1:] - v[:-1], v[:, 1:] - v[:, :-1]
    return [down, across, v]


class Ground:
    """Fields are [frequency, antenna, cell], and data [frequency, source, receiver]."""

    def __init__(self, rows: int, cols: int, antennas: int, frequencies: int) -> None:
        self.shape = rows, cols
        k = 2 * np.pi * np.linspace(FMIN, FMAX, frequencies)[:, None, None] / C0
        self.scale = -((k * CELL) ** 2).astype(np.float32)
        row, col = np.indices(self.shape)
        across = (col.ravel() + 0.5 - cols / 2) * CELL - np.linspace(-SPREAD / 2, SPREAD / 2, antennas)[:, None]
        self.incident = green(k * np.hypot(across, (row.ravel() + 0.5) * CELL + HEIGHT))
        coupling = -self.scale * green(k * CELL * np.maximum(np.hypot(*np.indices((rows + 1, cols + 1))), 1))
        ka = k.ravel() * CELL / np.sqrt(np.pi)
        coupling[:, 0, 0] = 0.5j * np.pi * ka * special.hankel1(1, ka) - 1
        self.spectra = fft.fft2(np.pad(coupling, [(0, 0), (0, rows - 1), (0, cols - 1)], "reflect"))

    def scattered(self, f: int, chi: Array, fields: Array) -> Array:
        rows, cols = self.shape
        x = fft.fft(fft.fft(fields.reshape(-1, rows, cols) * chi, 2 * rows, axis=1), 2 * cols, axis=2)
        x *= self.spectra[f]
        x = fft.ifft(fft.ifft(x, axis=2, overwrite_x=True)[:, :, :cols], axis=1, overwrite_x=True)
        total: Array = fields + x[:, :rows].reshape(fields.shape)
        return total

    def solve(self, chi: Array, guess: Array, tolerance: float) -> Array:
        """By generalised conjugate residuals, whose iterates are those of GMRES, on all antennas at once."""
        fields = guess.copy()
        for f, incident in enumerate(self.incident):
            goal = tolerance ** 2 * inner_products(incident, incident).real[:, 0]
            residual, active = incident - self.scattered(f, chi, fields[f]), np.arange(len(incident))
            history: list[tuple[Array, Array]] = []
            while (left := inner_products(residual, residual).real[:, 0] > goal[active]).any():
                if not left.all():
                    active, residual, history = active[left], residual[left], [(s[left], t[left]) for s, t in history]
                step, image = residual.copy(), self.scattered(f, chi, residual)
                for earlier_step, earlier_image in history:
                    share = inner_products(earlier_image, image)
                    step -= share * earlier_step
                    image -= share * earlier_image
                scale = inner_products(image, image).real ** -0.5
                step *= scale
                image *= scale
                history.append((step, image))
                share = inner_products(image, residual)
                fields[f, active] += share * step
                residual -= share * image
        return fields

    def forward(self, p: Array, q: Array, chi: Array) -> Array:
        data: Array = self.scale * ((p * chi.ravel().astype(np.complex64)) @ q.transpose(0, 2, 1))
        return data

    def adjoint(self, p_conjugate: Array, q: Array, y: Array) -> Array:
        cells = q.shape[-1]
        sent = ((self.scale * y.conj()) @ q).reshape(-1, cells).view(np.float32)
        parts = np.einsum("an,an->n", p_conjugate.reshape(-1, cells).view(np.float32), sent)
        cost: Array = (parts[::2] + parts[1::2]).reshape(self.shape)
        return cost

    def record(self, chi: Array) -> Array:
        return self.forward(self.solve(chi, self.incident, 1e-5), self.incident, chi)

    def invert(self, data: Array, outer: int = 8, inner: int = 50, penalty: float = 2) -> Array:
        chi, p = np.zeros(self.shape, np.float32), self.incident
        w = 1 / (len(data) * np.sum(abs(data) ** 2, axis=(1, 2), keepdims=True))
        for done in range(outer):
            p = self.solve(chi, p, 1e-3) if done else p
            p_conjugate, residual = p.conj(), data - self.forward(p, self.incident, chi)
            light = np.sum((w * self.scale ** 2)[:, 0] * (p * p_conjugate).real.sum(1) ** 2, 0).reshape(self.shape)
            last: tuple[Array, Array, Array] | None = None
            for _ in range(inner):
                weighted, jumps = w * residual, differences(chi)
                strength = penalty * float(np.vdot(weighted, residual).real) ** 0.5 / chi.size
                b = [share * strength / np.sqrt(jump ** 2 + 1e-5) for share, jump in zip([1, 1, 0.5], jumps)]
                down, across, own = (bi * jump for bi, jump in zip(b, jumps))
                g = self.adjoint(p_conjugate, p, weighted) + down + across - own
                g[1:] -= down[:-1]
                g[:, 1:] -= across[:, :-1]
                direction = pg = g / (light + 2 * b[0] + 2 * b[1] + b[2])
                if last:
                    direction = pg + max(0.0, float(np.vdot(g - last[0], pg) / np.vdot(last[0], last[1]))) * last[2]
                last = g, pg, direction
                u = self.forward(p, p, direction)
                stiffness = sum(np.vdot(bi * jump, jump) for bi, jump in zip(b, differences(direction)))
                alpha = float(np.vdot(g, direction) / (np.vdot(w * u, u).real + stiffness))
                chi, residual = chi + alpha * direction, residual - alpha * u
        return chi
