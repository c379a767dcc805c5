variable "resource_group_name" {}

variable "location" {}

resource "azurerm_route_table" "this" {
  name                = "depot-egress"
  resource_group_name = var.resource_group_name
  location            = var.location
}

output "name" {
  value = azurerm_route_table.this.name
}

output "table_id" {
  value = azurerm_route_table.this.id
}
