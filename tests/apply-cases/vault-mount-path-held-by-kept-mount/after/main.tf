resource "vault_mount" "partner_secrets" {
  path = "partners"
  type = "kv"
}

resource "vault_mount" "partner_pki" {
  path = "partners"
  type = "pki"
}

resource "vault_auth_backend" "partners" {
  path = "partners"
  type = "userpass"
}
