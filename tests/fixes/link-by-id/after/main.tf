resource "vault_auth_backend" "approle" {
  type  = "approle"
  path  = "apps"
  local = true
}

module "app" {
  source   = "./modules/app"
  for_each = toset(["billing", "shop"])
  name     = each.key
  backend  = vault_auth_backend.approle.id
}
