resource "vault_mount" "legacy" {
  path = "shop"
  type = "kv"
}
