"""What a case claims, and how to plan it. README.md lists the keys."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from lab.errors import RecordError
from lab.files import read_object
from lab.installation import REGISTRIES
from lab.plan import Json, Plan

KINDS = ("orphaned", "stripped", "blocked", "collides", "refused", "erased", "overwritten")
TALLY_OPENING = " Applies seen: "


class Harm(NamedTuple):
    kind: str
    parent: str
    child: str


@dataclass(frozen=True)
class Recipe:
    about: str = ""
    source: str = ""
    harm: list[Harm] = field(default_factory=list)
    unsure: list[str] = field(default_factory=list)
    race: bool = False
    documented: bool = False
    hidden: bool = False
    replace: list[str] = field(default_factory=list)
    plan_args: list[str] = field(default_factory=list)
    program: str = "terraform"
    providers: list[str] = field(default_factory=list)
    freeze_peered_address_space: bool = False

    def plan_flags(self) -> list[str]:
        return [*self.plan_args, *replace_flags(self.replace)]


def replace_flags(addresses: list[str]) -> list[str]:
    return [f"-replace={address}" for address in addresses]


def has_type(value: Any, wanted: Any) -> bool:
    if wanted is Harm:
        return has_type(value, list[str]) and len(value) == len(Harm._fields)
    if get_origin(wanted) is list:
        return isinstance(value, list) and all(has_type(item, get_args(wanted)[0]) for item in value)
    return isinstance(value, wanted)


def check_keys(file_name: str, values: Json, shape: type) -> None:
    """Requires each value to be a field of the dataclass `shape`, and of that field's type."""
    types = get_type_hints(shape)
    for key, value in values.items():
        if key not in types:
            raise RecordError(f"{file_name} has the unknown key `{key}`. The keys are {', '.join(types)}.")
        if not has_type(value, types[key]):
            raise RecordError(f"`{key}` in {file_name} has the wrong form. See lab/README.md.")


def parse_recipe(values: Json) -> Recipe:
    check_keys("recipe.json", values, Recipe)
    recipe = replace(Recipe(**values), harm=[Harm(*entry) for entry in values.get("harm", [])])
    for harm in recipe.harm:
        if harm.kind not in KINDS:
            raise RecordError(f"`{harm.kind}` is no kind of harm. The kinds are {', '.join(KINDS)}.")
    if recipe.program not in REGISTRIES:
        raise RecordError(f"`program` must be {' or '.join(REGISTRIES)}")
    versions = [text for text in recipe.providers if re.fullmatch(r"\d+\.\d+\.\d+", text)]
    if recipe.providers and not len(recipe.providers) == len(versions) == 2:
        raise RecordError("`providers` must be two exact versions: one for before/ and one for after/")
    return recipe


def earlier_labels(folder: Path) -> Json:
    """The recipe that an earlier recording implies."""
    truth = read_object(folder / "truth.json")
    values: Json = {key: truth[key] for key in ("source", "unsure", "race", "hidden") if key in truth}
    values["about"] = truth.get("about", "").partition(TALLY_OPENING)[0]
    values["harm"] = [[entry.get(key) for key in Harm._fields] for entry in truth.get("harm", [])]
    values["documented"] = truth.get("basis") == "documented"
    if truth.get("backend", "").startswith("OpenTofu"):
        values["program"] = "tofu"
    if (folder / "plan.json").exists():
        values["replace"] = Plan((folder / "plan.json").read_text()).replaced_by_request()
    return values


def states_its_harm(folder: Path) -> bool:
    return "harm" in read_object(folder / "recipe.json")


def load_recipe(folder: Path) -> Recipe:
    values = read_object(folder / "recipe.json")
    if (folder / "plan-args").exists():
        flags = (folder / "plan-args").read_text().splitlines()
        values["plan_args"] = [*values.get("plan_args", []), *filter(None, map(str.strip, flags))]
    if not states_its_harm(folder):
        values = earlier_labels(folder) | values
    return parse_recipe(values)
