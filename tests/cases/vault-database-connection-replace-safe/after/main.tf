resource "vault_mount" "database" {
  path = "database"
  type = "database"
}

resource "vault_database_secret_backend_connection" "orders" {
  backend           = vault_mount.database.path
  name              = "orders"
  allowed_roles     = ["reader"]
  verify_connection = false

  postgresql {
    connection_url = "postgres://vault@127.0.0.1:5432/orders"
  }
}

resource "vault_database_secret_backend_role" "reader" {
  backend             = vault_mount.database.path
  name                = "reader"
  db_name             = vault_database_secret_backend_connection.orders.name
  creation_statements = ["CREATE ROLE \"{{name}}\" WITH LOGIN PASSWORD '{{password}}';"]
}
