resource "vault_mount" "legacy" {
  path = "shop-legacy"
  type = "kv"
}
