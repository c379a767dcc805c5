resource "azurerm_resource_group" "main" {
  name     = "edge"
  location = "westeurope"
}

resource "azurerm_public_ip" "this" {
  for_each            = { web = null, mail = null }
  name                = "pip-${each.key}"
  resource_group_name = azurerm_resource_group.main.name
  location            = azurerm_resource_group.main.location
  allocation_method   = "Static"
  zones               = each.value
}

module "balancer" {
  source    = "./modules/balancer"
  group     = azurerm_resource_group.main
  frontends = { for key, ip in azurerm_public_ip.this : key => ip.id }
}
