terraform {
  required_providers {
    azurerm = {
      source  = "hashicorp/azurerm"
      version = "~> 4.0"
    }
  }
}

provider "azurerm" {
  features {}
}

resource "azurerm_resource_group" "main" {
  name     = "depot-network"
  location = "westeurope"
}

module "table" {
  source = "./modules/table"

  resource_group_name = azurerm_resource_group.main.name
  location            = "northeurope"
}

locals {
  target = { group = azurerm_resource_group.main.name, table = module.table.name }
}

module "routing" {
  source = "./modules/routing"

  target   = local.target
  prefixes = { office = "172.20.0.0/16", partner = "172.21.0.0/16" }
  table_id = module.table.table_id
}
