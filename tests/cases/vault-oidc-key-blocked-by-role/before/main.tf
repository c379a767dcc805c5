resource "vault_identity_oidc_key" "tokens" {
  name               = "tokens"
  allowed_client_ids = ["*"]
}

resource "vault_identity_oidc_role" "service" {
  for_each = toset(["shop"])
  name     = each.key
  key      = vault_identity_oidc_key.tokens.name
}
