import json
import unittest

from lab.order.graph import Order, broken_pairs, read_order
from lab.plan import Plan

GRAPH = r"""
    "[root] a[\"x\"] (destroy deposed 1111)" -> "[root] b"
    "[root] a[\"x\"] (destroy deposed 2222)" -> "[root] a[\"x\"]"
    "[root] a[\"x\"]" -> "[root] a (expand)"
    "[root] b" -> "[root] data.c"
    "[root] data.c" -> "[root] a[\"x\"]"
"""
CHANGES = [
    {"address": 'a["x"]', "mode": "managed", "change": {"actions": ["create", "delete"]}},
    {"address": 'a["x"]', "mode": "managed", "change": {"actions": ["delete"]}, "deposed": "2222"},
    {"address": "b", "mode": "managed", "change": {"actions": ["update"]}},
    {"address": "data.c", "mode": "data", "change": {"actions": ["read"]}},
]


class OrderTest(unittest.TestCase):
    def test_order_passes_through_reads_and_tells_deposed_objects_apart(self) -> None:
        order = read_order(GRAPH, Plan(json.dumps({"resource_changes": CHANGES})))
        create, delete, deposed, update = order.steps
        self.assertEqual(deposed, 'delete a["x"] (deposed)')
        self.assertEqual(
            order.before, [(create, delete), (create, deposed), (create, update), (update, delete)]
        )

    def test_a_step_that_starts_too_early_breaks_its_pair(self) -> None:
        order = Order(["create a", "update b"], [("create a", "update b")])
        self.assertEqual(broken_pairs(order, ["complete create a", "start update b"]), [])
        self.assertEqual(broken_pairs(order, ["start update b", "complete create a"]), order.before)
