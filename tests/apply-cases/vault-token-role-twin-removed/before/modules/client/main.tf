variable "name" {}

resource "vault_token_auth_backend_role" "this" {
  role_name        = var.name
  allowed_policies = [var.name]
}
