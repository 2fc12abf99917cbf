"""Flat shapes, drawn large and shrunk for smooth edges.

A point is a complex number, x + yj with y downwards: adding moves it, multiplying turns it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Curve = NDArray[np.complex128]
Points = Sequence[complex] | Curve


@dataclass(frozen=True, slots=True)
class Pen:
    canvas: ImageDraw.ImageDraw
    scale: complex
    origin: complex = 0
    mirrored: bool = False

    @classmethod
    def on(cls, image: Image.Image, zoom: int) -> "Pen":
        return cls(ImageDraw.Draw(image), zoom)

    def at(self, origin: complex, scale: complex = 1, *, mirrored: bool = False) -> "Pen":
        """A pen whose 0 is at `origin` and whose 1 is `scale` from there."""
        return replace(
            self, origin=self._place(origin), scale=self.scale * scale, mirrored=mirrored
        )

    def shape(self, points: Points, colour: str, edge: str | None = None, width: float = 0) -> None:
        """Fill a polygon, with an edge of this width outside it."""
        if edge:
            self.line([*points, points[0]], edge, 2 * width)
        self.canvas.polygon(self._flatten(points), colour)

    def line(self, points: Points, colour: str, width: float) -> None:
        """A line with round ends and joints."""
        self.canvas.line(self._flatten(points), colour, max(1, round(width * abs(self.scale))))
        for point in points:
            self.disc(point, width / 2, colour)

    def disc(self, centre: complex, radius: float, colour: str) -> None:
        centre, radius = self._place(centre), max(0.5, radius * abs(self.scale) - 0.5)
        x, y = centre.real, centre.imag
        self.canvas.ellipse((x - radius, y - radius, x + radius, y + radius), colour)

    def box(self, start: complex, end: complex, colour: str, radii: Sequence[float]) -> None:
        """An upright box, with the radii of its corners clockwise from the top left."""
        corners = (start, complex(end.real, start.imag), end, complex(start.real, end.imag))
        quarter = -np.exp(1j * np.linspace(0, np.pi / 2, 9))
        arcs = [
            corner + radius * 1j**n * (1 + 1j + quarter)
            for n, (corner, radius) in enumerate(zip(corners, radii, strict=True))
        ]
        self.shape(np.concatenate(arcs), colour)

    def write(self, digits: str, centre: complex, height: float, colour: str, halo: str) -> None:
        """Bold and upright, however the pen is turned."""
        centre = self._place(centre)
        height *= abs(self.scale)
        # The built-in font has no bold, so a stroke thickens it.
        font, at = ImageFont.load_default(height * 1.28), (centre.real, centre.imag + height * 0.45)
        for fill, stroke in ((halo, 0.15), (colour, 0.05)):
            self.canvas.text(at, digits, fill, font, "ms", stroke_width=height * stroke)

    def _place(self, point: complex) -> complex:
        return self.origin + self.scale * (-point.conjugate() if self.mirrored else point)

    def _flatten(self, points: Points) -> list[float]:
        curve = np.asarray(points, np.complex128)
        placed = self.origin + self.scale * (-curve.conj() if self.mirrored else curve)
        flat: list[float] = (placed.view(np.float64) + 1e-6).tolist()
        return flat


def oval(centre: complex, across: float, down: float) -> Curve:
    angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return np.asarray(centre + across * np.cos(angles) + 1j * down * np.sin(angles))


def rounded(points: Points, passes: int = 2) -> Curve:
    """Cut the corners off a closed shape. A point given twice stays sharp."""
    curve = np.asarray(points, np.complex128)
    for _ in range(passes):
        step = np.roll(curve, -1) - curve
        curve = np.column_stack((curve + step / 4, curve + step * 3 / 4)).ravel()
    return curve


def symmetric(half: Points) -> Curve:
    """The whole outline, from its right half."""
    right = np.asarray(half, np.complex128)
    return np.concatenate((right, -right[::-1].conj()))


def headings(curve: Curve) -> Curve:
    """The direction of travel at each point, of length 1."""
    steps = np.gradient(curve)
    return np.asarray(steps / np.maximum(abs(steps), 1e-9))


def length(curve: Curve) -> float:
    return float(abs(curve[1:] - curve[:-1]).sum())


def spaced(curve: Curve, count: int) -> Curve:
    """`count` points at equal distances along the curve, both ends included."""
    travelled = np.concatenate(([0], abs(curve[1:] - curve[:-1]).cumsum()))
    return np.asarray(np.interp(np.arange(count) * (travelled[-1] / (count - 1)), travelled, curve))


def ribbon(curve: Curve, half_widths: NDArray[np.float64] | float) -> Curve:
    """The outline of a band that follows the curve."""
    sideways = 1j * headings(curve) * half_widths
    return np.concatenate((curve + sideways, (curve - sideways)[::-1]))
