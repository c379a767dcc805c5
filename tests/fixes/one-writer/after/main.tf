resource "postgresql_role" "app" {
  name = "app"
}

resource "postgresql_schema" "this" {
  for_each = toset(["sales", "stock"])
  name     = each.key
}

resource "postgresql_grant" "use" {
  database    = "postgres"
  role        = postgresql_role.app.name
  schema      = postgresql_schema.this["sales"].name
  object_type = "schema"
  privileges  = ["USAGE", "CREATE"]
}
