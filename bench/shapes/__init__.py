"""Awkward shapes of plan, each at any size. Importing a family of shapes adds it to `SHAPES`."""

from . import chains, documents, holders, inline, namesakes, ordering, parents, renames, workspaces
from .registry import SHAPES, Shape

__all__ = [
    "SHAPES",
    "Shape",
    "chains",
    "documents",
    "holders",
    "inline",
    "namesakes",
    "ordering",
    "parents",
    "renames",
    "workspaces",
]
