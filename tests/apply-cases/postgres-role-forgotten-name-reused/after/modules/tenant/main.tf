variable "name" {}

locals {
  owner = "${var.name}_owner"
}

resource "postgresql_role" "owner" {
  name = local.owner
}

resource "postgresql_database" "this" {
  name  = var.name
  owner = postgresql_role.owner.name
}
