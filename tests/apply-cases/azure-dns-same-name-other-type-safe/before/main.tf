resource "azurerm_resource_group" "net" {
  name     = "rg-network"
  location = "westeurope"
}

resource "azurerm_dns_zone" "this" {
  for_each            = toset(["harbourlight.example", "harbourlight.test"])
  name                = each.key
  resource_group_name = azurerm_resource_group.net.name
}

resource "azurerm_dns_a_record" "portal" {
  for_each            = toset(["harbourlight.example"])
  name                = "portal"
  zone_name           = azurerm_dns_zone.this[each.key].name
  resource_group_name = azurerm_resource_group.net.name
  ttl                 = 300
  records             = ["192.0.2.20"]
}
