resource "vault_identity_group" "oncall" {
  name     = "oncall"
  policies = ["read-logs"]
  metadata = { rota = "daily" }
}

resource "vault_identity_group_policies" "break_glass" {
  group_id  = vault_identity_group.oncall.id
  policies  = ["break-glass"]
  exclusive = false
}
