provider "postgresql" {}

resource "postgresql_role" "group" {
  for_each = toset(["readers", "writers"])
  name     = each.key
}

resource "postgresql_role" "app" {
  name             = "app"
  login            = true
  connection_limit = 20
  roles            = [postgresql_role.group["readers"].name]

  lifecycle {
    ignore_changes = [roles]
  }
}

resource "postgresql_grant_role" "app_writes" {
  role              = postgresql_role.app.name
  grant_role        = postgresql_role.group["writers"].name
  with_admin_option = true

  lifecycle {
    replace_triggered_by = [postgresql_role.app]
  }
}

resource "postgresql_grant" "app_connects" {
  database    = "postgres"
  role        = postgresql_role.app.name
  object_type = "database"
  privileges  = ["CONNECT"]
}

resource "postgresql_role" "batch" {
  name  = "batch"
  login = true

  lifecycle {
    ignore_changes = [roles]
  }
}

resource "postgresql_grant_role" "batch_writes" {
  role       = postgresql_role.batch.name
  grant_role = postgresql_role.group["writers"].name
}
