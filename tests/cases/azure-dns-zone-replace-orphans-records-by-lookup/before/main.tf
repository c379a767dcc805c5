resource "azurerm_resource_group" "main" {
  name     = "dns"
  location = "westeurope"
}

resource "azurerm_dns_zone" "shop" {
  name                = "shop.example.com"
  resource_group_name = azurerm_resource_group.main.name
}

module "mail" {
  source     = "./modules/mail"
  domain     = azurerm_dns_zone.shop.name
  group      = azurerm_resource_group.main.name
  depends_on = [azurerm_dns_zone.shop]
}
