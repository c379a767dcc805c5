variable "database" {}
variable "extensions" {}

resource "postgresql_extension" "this" {
  for_each = toset(var.extensions)
  database = var.database
  name     = each.key
}
