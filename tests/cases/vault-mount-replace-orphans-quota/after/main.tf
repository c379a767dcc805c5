resource "vault_mount" "shop" {
  path      = "shop"
  type      = "kv"
  seal_wrap = true
}

resource "vault_quota_rate_limit" "shop" {
  name = "shop"
  path = "${vault_mount.shop.path}/"
  rate = 100
}

resource "vault_quota_rate_limit" "global" {
  name = "global"
  rate = 1000
}
