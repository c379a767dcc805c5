variable "domain" {}
variable "group" {}

data "azurerm_dns_zone" "this" {
  name                = var.domain
  resource_group_name = var.group
}

resource "azurerm_dns_txt_record" "spf" {
  name                = "@"
  zone_name           = data.azurerm_dns_zone.this.name
  resource_group_name = var.group
  ttl                 = 300

  record {
    value = "v=spf1 mx -all"
  }
}

resource "azurerm_dns_mx_record" "inbound" {
  zone_name           = data.azurerm_dns_zone.this.name
  resource_group_name = var.group
  ttl                 = 300

  record {
    preference = 10
    exchange   = "mail.example.com"
  }
}
