resource "vault_mount" "transit" {
  path      = "shop"
  type      = "transit"
  seal_wrap = true
}

resource "vault_transit_secret_backend_key" "orders" {
  backend = vault_mount.transit.path
  name    = "orders"
}

resource "vault_mount" "settings" {
  path = "shop-settings"
  type = "kv"
}

resource "vault_kv_secret" "encryption" {
  path      = "${vault_mount.settings.path}/encryption"
  data_json = jsonencode({ mount = vault_mount.transit.path, key = vault_transit_secret_backend_key.orders.name })
}
