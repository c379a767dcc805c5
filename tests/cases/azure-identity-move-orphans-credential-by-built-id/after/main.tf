resource "azurerm_resource_group" "main" {
  name     = "platform"
  location = "westeurope"
}

resource "azurerm_user_assigned_identity" "deploy" {
  name                = "deploy"
  resource_group_name = azurerm_resource_group.main.name
  location            = "northeurope"
}

locals {
  identity_id = "${azurerm_resource_group.main.id}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${azurerm_user_assigned_identity.deploy.name}"
}

resource "azurerm_federated_identity_credential" "ci" {
  name                      = "ci"
  user_assigned_identity_id = local.identity_id
  audience                  = ["api://AzureADTokenExchange"]
  issuer                    = "https://ci.example.com"
  subject                   = "repo:shop:main"
}

resource "azurerm_federated_identity_credential" "cluster" {
  name                      = "cluster"
  user_assigned_identity_id = azurerm_user_assigned_identity.deploy.id
  audience                  = ["api://AzureADTokenExchange"]
  issuer                    = "https://cluster.example.com"
  subject                   = "system:serviceaccount:shop:deploy"
}
