import unittest
from dataclasses import replace

from lab.errors import Disagreement
from lab.judge import Planned, judge
from lab.plan import Json
from lab.recipe import KINDS, Harm, Recipe
from lab.run import Run

ADDRESSES = {"role", "policy", "twin"}
ROLE_REPLACED = {"role": "replace"}
ROLE_RENAMED = {"role": "delete", "twin": "create"}


def done(*steps: str) -> list[str]:
    return [f"{stage} {step}" for step in steps for stage in ("start", "complete")]


def failed(step: str) -> list[str]:
    return [f"start {step}", f"errored {step}"]


def claiming(*harm: str) -> Recipe:
    return Recipe(about="An edit.", harm=[Harm(*words.split()) for words in harm])


def verdict(recipe: Recipe, planned: Planned, *runs: Run) -> Json:
    return judge(recipe, planned, ADDRESSES, list(runs))


CLEAN = Run(steps=done("delete role", "create role"))
POLICY_LOST = replace(CLEAN, next_plan={"policy": "create"}, drifted={"policy": "delete"})
RENAME_WON = Run(steps=done("delete role", "create twin"))
RENAME_LOST = Run(
    steps=failed("create twin") + done("delete role"),
    errors={"twin": "EntityAlreadyExists"},
    next_plan={"twin": "create"},
)


class JudgeTest(unittest.TestCase):
    def assert_disagrees(self, message: str, recipe: Recipe, planned: Planned, *runs: Run) -> None:
        with self.assertRaisesRegex(Disagreement, message):
            verdict(recipe, planned, *runs)

    def test_an_orphan_is_confirmed(self) -> None:
        harm = [{"kind": "orphaned", "parent": "role", "child": "policy"}]
        truth = verdict(claiming("orphaned role policy"), ROLE_REPLACED, POLICY_LOST)
        self.assertEqual(truth, {"about": "An edit.", "harm": harm, "unsure": []})

    def test_no_kind_is_seen_in_a_clean_run(self) -> None:
        for kind in KINDS:
            with self.subTest(kind):
                self.assert_disagrees("not seen", claiming(f"{kind} role policy"), ROLE_REPLACED, CLEAN)

    def test_harm_must_be_claimed_or_unsure(self) -> None:
        self.assert_disagrees("does not explain policy", claiming(), ROLE_REPLACED, POLICY_LOST)
        self.assertEqual(verdict(Recipe(unsure=["policy"]), ROLE_REPLACED, POLICY_LOST)["harm"], [])

    def test_an_unsure_error_hides_nothing_else(self) -> None:
        run = replace(POLICY_LOST, errors={"twin": "Denied"})
        self.assert_disagrees("does not explain policy", Recipe(unsure=["twin"]), ROLE_REPLACED, run)

    def test_a_misspelt_address_is_refused_even_in_documented_harm(self) -> None:
        recipe = replace(claiming("orphaned rôle policy"), documented=True)
        self.assert_disagrees("no resource rôle", recipe, ROLE_REPLACED, CLEAN)

    def test_an_update_strips_and_does_not_orphan(self) -> None:
        run, planned = replace(POLICY_LOST, steps=done("update role")), {"role": "update"}
        self.assertTrue(verdict(claiming("stripped role policy"), planned, run)["harm"])
        self.assert_disagrees("not seen", claiming("orphaned role policy"), planned, run)

    def test_a_perpetual_difference_counts_only_once_the_object_is_gone(self) -> None:
        run = replace(
            CLEAN, next_plan={"policy": "update"}, drifted={"policy": "update"}, perpetual=["policy"]
        )
        self.assertEqual(verdict(claiming(), ROLE_REPLACED, run)["harm"], [])
        gone = replace(POLICY_LOST, perpetual=["policy"])
        self.assert_disagrees("does not explain policy", claiming(), ROLE_REPLACED, gone)

    def test_a_change_without_drift_is_let_through_only_in_the_wake_of_harm(self) -> None:
        run = replace(POLICY_LOST, next_plan={"policy": "create", "twin": "update"})
        self.assertTrue(verdict(claiming("orphaned role policy"), ROLE_REPLACED, run)["harm"])
        unsettled = replace(CLEAN, next_plan={"twin": "update"})
        self.assert_disagrees("does not explain twin", claiming(), ROLE_REPLACED, unsettled)

    def test_a_failed_apply_says_what_it_left_deleted(self) -> None:
        run = Run(
            steps=done("delete policy") + failed("delete role"),
            errors={"role": "Protected"},
            next_plan={"role": "replace", "policy": "create"},
        )
        planned = {"role": "replace", "policy": "replace"}
        for harm in ("refused role role", "blocked role twin"):
            self.assertEqual(verdict(claiming(harm), planned, run)["left_deleted"], ["policy"])

    def test_a_collision_needs_an_error_about_something_taken(self) -> None:
        recipe = claiming("collides role twin")
        self.assertTrue(verdict(recipe, ROLE_RENAMED, RENAME_LOST)["harm"])
        other = replace(RENAME_LOST, errors={"twin": "The path does not exist"})
        self.assert_disagrees("not seen", recipe, ROLE_RENAMED, other)

    def test_an_erasure_shows_in_the_next_plan_or_in_the_create(self) -> None:
        afterwards = replace(RENAME_WON, next_plan={"twin": "create"}, drifted={"twin": "delete"})
        meanwhile = replace(RENAME_LOST, errors={"twin": "reading: empty result"})
        for run in (afterwards, meanwhile):
            self.assertTrue(verdict(claiming("erased role twin"), ROLE_RENAMED, run)["harm"])

    def test_two_writers_overwrite_only_if_they_never_settle(self) -> None:
        recipe, planned = claiming("overwritten twin policy"), {"twin": "create"}
        run = Run(steps=done("create twin"), next_plan={"policy": "update"}, drifted={"policy": "update"})
        self.assertTrue(verdict(recipe, planned, replace(run, third_plan={"twin": "update"}))["harm"])
        self.assert_disagrees("not seen", recipe, planned, replace(run, third_plan={}))

    def test_a_race_is_counted_and_its_winners_are_unsure(self) -> None:
        recipe = replace(claiming("collides role twin", "collides role policy"), race=True)
        truth = verdict(recipe, ROLE_RENAMED, RENAME_LOST, RENAME_WON, replace(RENAME_WON, parallelism=1))
        self.assertEqual(
            truth["about"],
            "An edit. Applies seen: with -parallelism=10, a collision in 1 of 2, no harm in 1 of 2; "
            "with -parallelism=1, no harm in 1 of 1.",
        )
        self.assertEqual((truth["race"], truth["unsure"]), (True, ["policy"]))
        self.assertNotIn("left_deleted", truth)

    def test_a_race_must_be_lost_once(self) -> None:
        recipe = replace(claiming("collides role twin"), race=True)
        self.assert_disagrees("no run lost", recipe, ROLE_RENAMED, RENAME_WON, RENAME_WON)
