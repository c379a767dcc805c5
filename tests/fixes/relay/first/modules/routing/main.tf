variable "target" {}

variable "prefixes" {}

locals {
  table_name = var.target.table
}

module "route" {
  source   = "./route"
  for_each = var.prefixes

  name                = each.key
  prefix              = each.value
  resource_group_name = var.target.group
  table_name          = local.table_name
  table_id            = var.table_id
}

variable "table_id" {
  type    = string
  default = null
}
