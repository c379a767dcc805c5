resource "azurerm_resource_group" "net" {
  name     = "rg-network"
  location = "westeurope"
}

resource "azurerm_route_table" "spoke" {
  name                = "rt-spoke"
  resource_group_name = azurerm_resource_group.net.name
  location            = azurerm_resource_group.net.location
}

resource "azurerm_route" "egress" {
  name                = "egress"
  resource_group_name = azurerm_resource_group.net.name
  route_table_name    = azurerm_route_table.spoke.name
  address_prefix      = "0.0.0.0/0"
  next_hop_type       = "Internet"
}
