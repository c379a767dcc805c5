resource "vault_mount" "legacy" {
  path = "shop-legacy"
  type = "kv"
}

resource "vault_mount" "shop" {
  path = "shop"
  type = "kv-v2"
}
