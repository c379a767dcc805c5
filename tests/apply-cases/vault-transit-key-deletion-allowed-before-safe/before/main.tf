resource "vault_mount" "transit" {
  path = "transit"
  type = "transit"
}

resource "vault_transit_secret_backend_key" "cards" {
  backend          = vault_mount.transit.path
  name             = "cards"
  type             = "aes128-gcm96"
  deletion_allowed = true
}
