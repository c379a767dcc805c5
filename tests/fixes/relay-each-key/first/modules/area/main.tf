variable "database" {}
variable "name" {}

resource "postgresql_schema" "this" {
  name         = var.name
  database     = var.database
  drop_cascade = true
}

output "schema" {
  value = postgresql_schema.this.name
}

output "schema_id" {
  value = postgresql_schema.this.id
}
