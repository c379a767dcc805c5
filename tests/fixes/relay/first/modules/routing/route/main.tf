variable "name" {}

variable "prefix" {}

variable "resource_group_name" {}

variable "table_name" {}

resource "azurerm_route" "this" {
  name                = var.name
  resource_group_name = var.resource_group_name
  route_table_name    = var.table_name
  address_prefix      = var.prefix
  next_hop_type       = "VirtualNetworkGateway"

  lifecycle {
    replace_triggered_by = [terraform_data.table_id]
  }
}

variable "table_id" {
  type    = string
  default = null
}

resource "terraform_data" "table_id" {
  input = var.table_id
}
