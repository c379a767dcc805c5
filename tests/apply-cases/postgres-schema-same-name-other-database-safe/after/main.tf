locals {
  audited = toset(["north", "west"])
}

resource "postgresql_database" "this" {
  for_each = toset(["north", "south", "west"])
  name     = "depot_${each.key}"
}

resource "postgresql_schema" "audit" {
  for_each = local.audited
  database = postgresql_database.this[each.key].name
  name     = "audit"
}

resource "postgresql_extension" "hstore" {
  for_each = local.audited
  database = postgresql_database.this[each.key].name
  name     = "hstore"
}
