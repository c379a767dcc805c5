"""Draws a random configuration, and a random edit to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

# A `role` is a resource of the one `provider`, which is itself configured from other blocks.
Kind = Literal["resource", "data", "module", "provider", "role"]
Way = Literal["input", "trigger", "local", "depends_on"]
Repeat = Literal["count", "for_each"]

WAYS: tuple[Way, ...] = ("input", "input", "trigger", "local", "depends_on")
REPEATS: tuple[Repeat, ...] = ("count", "for_each")
VARIABLES = ("var.input", "var.trigger")
OUTPUTS = ("first", "last")
DEEPEST_MODULE = 2


@dataclass(frozen=True)
class Need:
    target: str  # An earlier block of the same module, or one of its VARIABLES.
    way: Way
    output: str  # Which of a module's OUTPUTS is read.
    every_instance: bool  # Or only the first.


@dataclass(frozen=True)
class Block:
    name: str  # No two are alike, even in different modules.
    kind: Kind
    needs: tuple[Need, ...]
    repeat: Repeat | None = None
    instances: int = 2
    create_first: bool = False
    body: tuple["Block", ...] = ()
    value: int = 0  # A change updates the resource.
    version: int = 0  # A change replaces it.


@dataclass(frozen=True)
class Scope:
    """What a block can use, at its place in a module."""

    depth: int = 0
    has_provider: bool = False
    targets: tuple[str, ...] = ()

    def after(self, block: Block) -> "Scope":
        if block.kind == "provider":
            return replace(self, has_provider=True)
        return replace(self, targets=(*self.targets, block.name))

    def inside_module(self) -> "Scope":
        return Scope(self.depth + 1, self.has_provider, VARIABLES)


def walk(blocks: tuple[Block, ...]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from walk(block.body)


def draw_needs(random: Random, kind: Kind, scope: Scope) -> tuple[Need, ...]:
    # A provider or a data source is of interest only when order can pass through it.
    wanted = random.choice([1, 1, 2] if kind in ("provider", "data") else [0, 1, 1, 2])
    needs = []
    for target in random.sample(scope.targets, min(len(scope.targets), wanted)):
        way = random.choice([*WAYS, "depends_on", "depends_on"] if kind == "module" else WAYS)
        if way == "depends_on" and (kind == "provider" or target in VARIABLES):
            way = "input"
        needs.append(Need(target, way, random.choice(OUTPUTS), random.random() < 0.5))
    return tuple(needs)


def draw_block(random: Random, name: str, scope: Scope) -> Block:
    weights: dict[Kind, int] = {
        "resource": 10,
        "data": 4 if scope.targets else 0,
        "module": 4 if scope.depth < DEEPEST_MODULE else 0,
        "role": 7 if scope.has_provider else 0,
        "provider": 3 if scope.targets and not scope.depth and not scope.has_provider else 0,
    }
    kind = random.choices(list(weights), list(weights.values()))[0]
    block = Block(name, kind, draw_needs(random, kind, scope))
    if random.random() < {"module": 0.5, "provider": 0}.get(kind, 0.15):
        block = replace(block, repeat=random.choice(REPEATS))
    if kind == "module":
        return replace(block, body=draw_body(random, f"{name}_", random.randint(1, 3), scope.inside_module()))
    return replace(block, create_first=kind in ("resource", "role") and random.random() < 0.2)


def draw_body(random: Random, prefix: str, size: int, scope: Scope) -> tuple[Block, ...]:
    blocks = []
    for number in range(size):
        blocks.append(draw_block(random, f"{prefix}{number}", scope))
        scope = scope.after(blocks[-1])
    return tuple(blocks)


def draw_configuration(random: Random) -> tuple[Block, ...]:
    return draw_body(random, "r", random.randint(6, 9), Scope())


def edit_block(random: Random, block: Block, scope: Scope) -> Block:
    needs = tuple(need for need in block.needs if need.target in scope.targets)
    roll = random.random()
    return replace(
        block,
        needs=draw_needs(random, block.kind, scope) if random.random() < 0.15 else needs,
        instances=random.choice([1, 2, 2, 2, 3]),
        body=draw_edit(random, block.body, scope.inside_module()),
        version=int(roll < 0.3),
        value=int(0.3 <= roll < 0.55),
    )


def draw_edit(random: Random, before: tuple[Block, ...], scope: Scope) -> tuple[Block, ...]:
    after = []
    for block in before:
        if block.kind != "provider" and random.random() < 0.15:  # The provider must stay to delete its roles.
            continue
        after.append(edit_block(random, block, scope))
        scope = scope.after(block)
        if (
            random.random() < 0.15
            and (new := draw_block(random, f"{block.name}_new", scope)).kind != "provider"
        ):
            after.append(new)
            scope = scope.after(new)
    return tuple(after)
