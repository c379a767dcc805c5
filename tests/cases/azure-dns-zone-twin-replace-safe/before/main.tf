locals {
  domain = "shop.example.com"
}

resource "azurerm_resource_group" "main" {
  name     = "dns"
  location = "westeurope"
}

resource "azurerm_dns_zone" "public" {
  name                = local.domain
  resource_group_name = azurerm_resource_group.main.name
}

resource "azurerm_private_dns_zone" "internal" {
  name                = azurerm_dns_zone.public.name
  resource_group_name = azurerm_resource_group.main.name
}

resource "azurerm_private_dns_cname_record" "alias" {
  for_each            = toset(["api", "www"])
  name                = each.key
  zone_name           = azurerm_private_dns_zone.internal.name
  resource_group_name = azurerm_resource_group.main.name
  ttl                 = 300
  record              = "ingress.${local.domain}"
}
