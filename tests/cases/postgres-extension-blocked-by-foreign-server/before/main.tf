resource "postgresql_extension" "this" {
  for_each = toset(["postgres_fdw", "pgcrypto"])
  name     = each.key
}

resource "postgresql_server" "billing" {
  server_name = "billing"
  fdw_name    = "postgres_fdw"
  options     = { dbname = "billing" }
  depends_on  = [postgresql_extension.this]
}
