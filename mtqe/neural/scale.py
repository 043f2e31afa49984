"""The scale of a label. Inside a network every label is a badness: 0 is best and 1 is worst."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import numpy.typing as npt

from ..errors import UsageError, quoted
from ..io.cells import column_key
from ..stats.arrays import Floats

#: Thresholds cut badness at so many steps, which is as fine as HTER is printed.
STEPS = 1_000_000


@dataclass(frozen=True)
class Scale:
    name: str
    best: float
    worst: float
    fixed: bool = True  # false when the ends are just the extremes of some data

    @property
    def higher_is_better(self) -> bool:
        return self.best > self.worst

    @property
    def bounds(self) -> tuple[float, float]:
        return min(self.best, self.worst), max(self.best, self.worst)

    def badness(self, values: Floats) -> Floats:
        # Labels that never vary span nothing. Each command has its own message for them.
        return (values - self.best) / (self.worst - self.best or 1.0)

    def values(self, badness: Floats) -> Floats:
        return self.best + badness * (self.worst - self.best)

    def converted(self, values: Floats, origin: "Scale") -> Floats:
        """Values of `origin` on this scale. A range that was only seen in data is no measure."""
        at_face_value = self.measures_the_same(origin) and not (origin.fixed and self.fixed)
        return values if at_face_value else self.values(origin.badness(values))

    def measures_the_same(self, other: "Scale") -> bool:
        """Two columns that are both called `score` may yet run in opposite directions."""
        comparable = self.higher_is_better == other.higher_is_better or (self.fixed and other.fixed)
        return self.name == other.name and comparable

    def steps(self, values: Floats) -> npt.NDArray[np.int32]:
        """Badness from 0 to `STEPS`."""
        return np.asarray(np.rint(self.badness(values) * STEPS), np.int32)

    def check(self, value: float, name: str) -> None:
        low, high = self.bounds
        if not low <= value <= high:
            raise UsageError(f"{name} is {value:g}, which is off the scale ({self})")

    def __str__(self) -> str:
        low, high = self.bounds
        direction = "higher" if self.higher_is_better else "lower"
        return f"{self.name}, {low:g} to {high:g}, {direction} is better"


HTER = Scale("hter", 0.0, 1.0)
DA = Scale("da", 100.0, 0.0)
STANDARDISED_DA = ("da_z", "z_mean", "z_score", "zscore")


@dataclass(frozen=True)
class Label:
    """The column to learn or to compare with. Only an unknown name needs a direction.

    With no name, it is what the model at hand predicts, or else `hter`.
    """

    name: str = ""
    higher_is_better: bool | None = None
    bounds: tuple[float, float] | None = None

    def completed(self, scales: Sequence[Scale] = ()) -> "Label":
        """With what a model's `scales` tell of the name, the direction and the range."""
        name = column_key(self.name) or (scales[0] if scales else HTER).name
        own = next((scale for scale in scales if scale.name == name), None)
        if own is None or own in (HTER, DA):
            return replace(self, name=name)
        higher = own.higher_is_better if self.higher_is_better is None else self.higher_is_better
        return Label(name, higher, self.bounds or (own.bounds if own.fixed else None))

    def scale(self, values: Floats) -> Scale:
        """Without stated or customary bounds, those of `values`."""
        known = {HTER.name: HTER, "ter": HTER, DA.name: DA}.get(self.name)
        higher = self.higher_is_better
        if higher is None and (known or self.name in STANDARDISED_DA):
            higher = not known or known.higher_is_better
        if higher is None:
            raise UsageError(
                f"it is not known which end of {quoted(self.name)} is good",
                "Pass --higher-is-better or --lower-is-better.",
            )
        seen = float(np.nanmin(values)), float(np.nanmax(values))
        low, high = self.bounds or (known.bounds if known else seen)
        if self.bounds and low >= high:
            raise UsageError("--label-range takes the lowest value, then the highest")
        best, worst = (high, low) if higher else (low, high)
        return Scale(self.name, best, worst, fixed=bool(self.bounds or known))
