"""A small line chart, for templates/parts/chart.html to draw. Positions are percentages of the plot."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from feedback.templatetags.figures import percent

GRID_STEPS = 4


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    label: str


@dataclass(frozen=True)
class Line:
    name: str
    dots: list[Dot]

    @property
    def segments(self) -> list[tuple[Dot, Dot]]:
        return list(pairwise(self.dots))


@dataclass(frozen=True)
class Chart:
    title: str
    heading: str
    lines: list[Line]
    grid: list[Dot]
    rows: list[tuple[str, list[str]]]  # The table behind it: a label, then each line's value.


def line_chart(
    title: str,
    heading: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    top: float = 1.0,
    show: Callable[[float], str] = percent,
) -> Chart:
    """One or two named series, with a value from 0 to `top` or None for each label. `heading` says what a label is."""

    def dot(index: int, value: float) -> Dot:
        x = 100 * index / (len(labels) - 1) if len(labels) > 1 else 50
        return Dot(x, 100 * (1 - min(value / top, 1)), f"{labels[index]}: {show(value)}")

    lines = [
        Line(name, [dot(index, value) for index, value in enumerate(values) if value is not None])
        for name, values in series.items()
    ]
    grid = [Dot(0, 100 * (1 - step / GRID_STEPS), show(top * step / GRID_STEPS)) for step in range(GRID_STEPS + 1)]
    rows = [
        (label, ["–" if value is None else show(value) for value in values])
        for label, *values in zip(labels, *series.values(), strict=True)
    ]
    return Chart(title, heading, lines, grid, rows)
