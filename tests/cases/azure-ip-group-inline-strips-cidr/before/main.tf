locals {
  offices = ["198.51.100.0/25"]
}

resource "azurerm_resource_group" "main" {
  name     = "firewall"
  location = "westeurope"
}

resource "azurerm_ip_group" "trusted" {
  name                = "trusted"
  resource_group_name = azurerm_resource_group.main.name
  location            = azurerm_resource_group.main.location
  cidrs               = local.offices
}

resource "azurerm_ip_group_cidr" "partner" {
  ip_group_id = azurerm_ip_group.trusted.id
  cidr        = "203.0.113.0/24"
}
