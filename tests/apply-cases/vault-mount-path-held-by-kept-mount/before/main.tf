resource "vault_mount" "partner_secrets" {
  path = "partners"
  type = "kv"
}
