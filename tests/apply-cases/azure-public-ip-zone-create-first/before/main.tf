resource "azurerm_resource_group" "net" {
  name     = "rg-network"
  location = "westeurope"
}

resource "azurerm_public_ip" "gateway" {
  name                = "pip-gateway"
  resource_group_name = azurerm_resource_group.net.name
  location            = azurerm_resource_group.net.location
  allocation_method   = "Static"
  sku                 = "Standard"
  zones               = ["1"]

  lifecycle {
    create_before_destroy = true
  }
}
