variable "name" { type = string }
variable "encoding" { type = string }
variable "reader" { type = string }

resource "postgresql_role" "owner" {
  name  = "${var.name}_owner"
  login = true

  lifecycle {
    ignore_changes = [roles]
  }
}

resource "postgresql_database" "this" {
  name     = var.name
  owner    = postgresql_role.owner.name
  encoding = var.encoding

  lifecycle {
    ignore_changes = [encoding]
  }
}

resource "postgresql_schema" "this" {
  for_each = toset(["app", "audit"])
  name     = each.key
  database = postgresql_database.this.name
  owner    = postgresql_role.owner.name
}

resource "postgresql_grant" "connect" {
  database    = postgresql_database.this.name
  role        = var.reader
  object_type = "database"
  privileges  = ["CONNECT"]
}

resource "postgresql_default_privileges" "read" {
  database    = postgresql_schema.this["app"].database
  schema      = postgresql_schema.this["app"].name
  owner       = postgresql_role.owner.name
  role        = var.reader
  object_type = "table"
  privileges  = ["SELECT"]
}

output "name" { value = postgresql_database.this.name }
output "owner" { value = postgresql_role.owner.name }
