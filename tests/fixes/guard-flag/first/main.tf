locals {
  remotes = {
    billing = { type = null }
    stock   = { type = null }
  }
}

resource "postgresql_extension" "fdw" {
  name = "postgres_fdw"
}

resource "postgresql_role" "reporting" {
  name = "reporting"
}

resource "postgresql_server" "remote" {
  for_each     = local.remotes
  server_name  = each.key
  server_type  = each.value.type
  fdw_name     = postgresql_extension.fdw.name
  options      = { dbname = each.key }
  drop_cascade = true
}

resource "postgresql_user_mapping" "reporting" {
  for_each    = postgresql_server.remote
  server_name = each.value.server_name
  user_name   = postgresql_role.reporting.name
  options     = { user = "reader" }
}
