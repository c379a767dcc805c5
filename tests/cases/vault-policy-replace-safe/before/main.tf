data "vault_policy_document" "deploy" {
  rule {
    path         = "secret/deploy/*"
    capabilities = ["read"]
  }
}

resource "vault_policy" "deploy" {
  name   = "deploy"
  policy = data.vault_policy_document.deploy.hcl
}

resource "vault_token_auth_backend_role" "deploy" {
  role_name        = vault_policy.deploy.name
  allowed_policies = [vault_policy.deploy.name]
}

resource "vault_identity_group" "deploy" {
  name     = "deploy"
  policies = [vault_policy.deploy.name]
}
