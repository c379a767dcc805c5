resource "azurerm_resource_group" "net" {
  name     = "rg-network"
  location = "westeurope"
}

resource "azurerm_route_table" "spoke" {
  name                = "rt-spoke"
  resource_group_name = azurerm_resource_group.net.name
  location            = azurerm_resource_group.net.location
}

resource "azurerm_route" "this" {
  for_each            = { egress = "0.0.0.0/0" }
  name                = each.key
  resource_group_name = azurerm_resource_group.net.name
  route_table_name    = azurerm_route_table.spoke.name
  address_prefix      = each.value
  next_hop_type       = "Internet"
}

import {
  to = azurerm_route.this["egress"]
  id = "${azurerm_route_table.spoke.id}/routes/egress"
}
