"""The list of shapes, and the two sizes at which each is measured."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .plan import Plan

# Makes one plan, or several by the name of their workspace. Quoted for Python 3.9.
Maker = Callable[[int], "Plan | dict[str, Plan]"]


@dataclass(frozen=True)
class Shape:
    name: str
    summary: str
    make: Maker
    small: int
    large: int

    def write(self, size: int, path: Path) -> int:
        """Writes the input with `size` repeats of the pattern, and returns how many resources it has."""
        made = self.make(size)
        if isinstance(made, Plan):
            document, resources = made.to_json(), len(made.changes)
        else:
            document = {name: plan.to_json() for name, plan in made.items()}
            resources = sum(len(plan.changes) for plan in made.values())
        path.write_text(json.dumps(document, separators=(",", ":")), encoding="utf-8")
        return resources


SHAPES: dict[str, Shape] = {}


def shape(small: int, large: int | None = None) -> Callable[[Maker], Maker]:
    """Registers a maker under its name. Give `large` if ten times `small` is not ten times the input."""

    def register(make: Maker) -> Maker:
        name = make.__name__.replace("_", "-")
        SHAPES[name] = Shape(name, make.__doc__ or "", make, small, large or 10 * small)
        return make

    return register
