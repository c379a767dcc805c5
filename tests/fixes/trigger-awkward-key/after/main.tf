locals {
  team = "it's \"eu\" $(id) `id` $${x}"
}

resource "vault_mount" "team" {
  for_each = { (local.team) = "eu" }
  path     = each.value
  type     = "transit"
}

resource "vault_transit_secret_backend_key" "app" {
  for_each         = { "o’neil \\ *" = "orders" }
  backend          = vault_mount.team[local.team].path
  name             = each.value
  deletion_allowed = true

  lifecycle {
    replace_triggered_by = [vault_mount.team["it's \"eu\" $(id) `id` $${x}"].id]
  }
}
