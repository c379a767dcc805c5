resource "postgresql_role" "this" {
  for_each = toset(["migrator", "loader", "analyst"])
  name     = each.key
}

resource "postgresql_default_privileges" "read" {
  database    = "postgres"
  schema      = "public"
  owner       = postgresql_role.this["migrator"].name
  role        = postgresql_role.this["analyst"].name
  object_type = "table"
  privileges  = ["SELECT"]
}
