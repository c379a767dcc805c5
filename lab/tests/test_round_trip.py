import json
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lab.files import read_object, scratch_folder
from lab.plan import Json, Plan
from lab.round_trip.effect import Checked, faults
from lab.round_trip.outcome import Outcome, Result, keep_result


def replaced(address: str, **more: str) -> Json:
    return {"address": address, "mode": "managed", "change": {"actions": ["delete", "create"]}, **more}


def orphan(child: str, **more: object) -> Json:
    return {
        "kind": "orphaned",
        "confidence": "certain",
        "parent": "queue",
        "child": child,
        "group": 0,
        **more,
    }


def checked(changes: list[Json], findings: list[Json]) -> Checked:
    """Of the two fixes, only the second is safe."""
    report = {"findings": findings, "groups": [{"fixes": [{}, {"safe": True}]}]}
    return Checked(Plan(json.dumps({"resource_changes": changes})), report)


class EffectTest(unittest.TestCase):
    first = checked([replaced("queue")], [orphan("safe", fix=1), orphan("unsafe", fix=0), orphan("no_fix")])

    def test_a_claim_without_a_safe_fix_may_stay(self) -> None:
        second = checked([replaced("queue"), replaced("safe")], [orphan("unsafe"), orphan("no_fix")])
        self.assertEqual(faults(self.first, second), [])

    def test_a_claim_with_a_safe_fix_must_go(self) -> None:
        second = checked([], [orphan("safe")])
        self.assertEqual(faults(self.first, second), ["still found: orphaned queue safe"])

    def test_only_a_claim_counts_as_new(self) -> None:
        findings = [orphan("new"), orphan("noise", confidence="possible"), orphan("known", accepted="Fine.")]
        self.assertEqual(faults(self.first, checked([], findings)), ["newly found: orphaned queue new"])

    def test_a_bystander_may_not_be_replaced(self) -> None:
        second = checked([replaced("bystander")], [])
        self.assertEqual(faults(self.first, second), ["newly deleted or replaced: bystander"])

    def test_a_moved_resource_is_the_same_one(self) -> None:
        second = checked([replaced("topic", previous_address="queue")], [orphan("unsafe", parent="topic")])
        self.assertEqual(faults(self.first, second), [])


class ResultsTest(unittest.TestCase):
    def test_concurrent_writers_lose_nothing(self) -> None:
        names, result = [f"case-{number:02}" for number in range(40)], Result(Outcome.FIXED, "aws")
        with scratch_folder() as home, ThreadPoolExecutor(4) as pool:
            file = Path(home, "results.json")
            list(pool.map(lambda name: keep_result(file, name, result), reversed(names)))
            entry = {"outcome": "fixed", "backend": "aws"}
            self.assertEqual(list(read_object(file).items()), [(name, entry) for name in names])
