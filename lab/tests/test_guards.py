import unittest
from pathlib import Path
from unittest.mock import patch

from lab.errors import RecordError
from lab.files import scratch_folder, without_local_paths
from lab.installation import LAB, PROJECT
from lab.plan import Json
from lab.recipe import parse_recipe
from lab.terraform import Workspace


class GuardsTest(unittest.TestCase):
    def test_terraform_is_not_started_beside_a_network(self) -> None:
        with (
            scratch_folder() as home,
            patch("socket.if_nameindex", return_value=[(1, "lo"), (2, "eth0")]),
            patch("subprocess.Popen", side_effect=AssertionError("a program was started")),
            self.assertRaisesRegex(RecordError, "eth0"),
        ):
            Workspace(Path(home), {}).run("version")

    def test_local_paths_are_replaced(self) -> None:
        with scratch_folder() as home:
            text = f'"{home}/workspace" "{LAB}/tf" "{PROJECT}/tests" "/shop{PROJECT}/url"'
        expected = f'"/scratch/workspace" "/lab/tf" "/project/tests" "/shop{PROJECT}/url"'
        self.assertEqual(without_local_paths(text), expected)

    def test_a_malformed_recipe_is_refused(self) -> None:
        recipes: list[Json] = [
            {"harms": []},
            {"harm": [["orphaned", "role"]]},
            {"harm": [["lost", "role", "policy"]]},
            {"replace": "role"},
            {"providers": ["2.99.0"]},
            {"program": "sh"},
        ]
        for recipe in recipes:
            with self.subTest(recipe), self.assertRaises(RecordError):
                parse_recipe(recipe)
