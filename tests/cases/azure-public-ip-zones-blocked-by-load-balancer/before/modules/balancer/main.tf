variable "group" {}
variable "frontends" {}

resource "azurerm_lb" "this" {
  name                = "edge"
  resource_group_name = var.group.name
  location            = var.group.location

  dynamic "frontend_ip_configuration" {
    for_each = var.frontends
    content {
      name                 = frontend_ip_configuration.key
      public_ip_address_id = frontend_ip_configuration.value
    }
  }
}
