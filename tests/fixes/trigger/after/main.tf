terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 2.99"
    }
  }
}

provider "azurerm" {
  features {}
}

variable "serve_from_dublin" {
  type    = bool
  default = true
}

resource "azurerm_resource_group" "main" {
  name     = "shop-edge"
  location = "westeurope"
}

resource "azurerm_traffic_manager_profile" "shop" {
  name                   = "shop-router"
  resource_group_name    = azurerm_resource_group.main.name
  traffic_routing_method = "Weighted"

  dns_config {
    relative_name = "larkspur-store"
    ttl           = 30
  }

  monitor_config {
    protocol = "HTTPS"
    port     = 443
    path     = "/ready"
  }

  tags = {
    team = "storefront"
  }
}

resource "azurerm_traffic_manager_endpoint" "amsterdam" {
  name                = "amsterdam"
  resource_group_name = azurerm_resource_group.main.name
  profile_name        = azurerm_traffic_manager_profile.shop.name
  type                = "externalEndpoints"
  target              = "amsterdam.shop.example.com"
  weight              = 70
  priority            = 1

  lifecycle {
    replace_triggered_by = [azurerm_traffic_manager_profile.shop.id]
  }
}

resource "azurerm_traffic_manager_endpoint" "dublin" {
  count = var.serve_from_dublin ? 1 : 0

  name                = "dublin"
  resource_group_name = azurerm_resource_group.main.name
  profile_name        = azurerm_traffic_manager_profile.shop.name
  type                = "externalEndpoints"
  target              = "dublin.shop.example.com"
  weight              = 30
  priority            = 2

  lifecycle {
    replace_triggered_by = [azurerm_traffic_manager_profile.shop.id]
  }
}
