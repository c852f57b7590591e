"""The benchmark's findings, and their table."""

import statistics
from collections.abc import Sequence

import attrs
from rich import box
from rich.table import Table


@attrs.frozen
class Target:
    """Bounds on a ratio: lower ones, unless it is a ceiling."""

    must: float
    aim: float | None = None
    is_ceiling: bool = False

    def is_met(self, ratio: float) -> bool:
        return ratio <= self.must if self.is_ceiling else ratio >= self.must

    def __str__(self) -> str:
        aim = f" ({self.aim:g})" if self.aim else ""
        return f"{'≤' if self.is_ceiling else '≥'} {self.must:g}{aim}"


@attrs.frozen
class Figure:
    name: str
    unit: str
    ours: float
    against: str = ""
    theirs: float | None = None
    ratio: float | None = None
    #: One for each pair of windows; `ratio` is their median.
    ratios: Sequence[float] = ()
    target: Target | None = None
    #: Reasons not to trust it.
    doubts: Sequence[str] = ()

    @property
    def verdict(self) -> str:
        if self.doubts:
            return "DOUBTFUL"
        if self.target is None or self.ratio is None:
            return ""
        return "met" if self.target.is_met(self.ratio) else "MISSED"

    def compared(
        self, against: str, theirs: Sequence[float], ratios: Sequence[float], target: Target | None
    ) -> "Figure":
        return attrs.evolve(
            self,
            against=against,
            theirs=statistics.median(theirs),
            ratio=statistics.median(ratios) if ratios else None,
            ratios=ratios,
            target=target,
        )


def table_of(figures: Sequence[Figure]) -> Table:
    headings = "figure", "unit", "gamesrv", "against", "theirs", "ratio", "range", "must (aim)", ""
    table = Table(*headings, box=box.MARKDOWN)
    for one in figures:
        spread = f"{min(one.ratios):.2f} to {max(one.ratios):.2f}" if len(one.ratios) > 1 else ""
        table.add_row(
            *(one.name, one.unit, _number(one.ours), one.against, _number(one.theirs)),
            *(_number(one.ratio), spread, str(one.target or ""), one.verdict),
        )
    return table


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.2f}"
