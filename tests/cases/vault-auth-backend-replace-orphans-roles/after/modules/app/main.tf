variable "name" {}
variable "backend" {}

resource "vault_policy" "this" {
  name   = var.name
  policy = "path \"secret/${var.name}/*\" { capabilities = [\"read\"] }"
}

resource "vault_approle_auth_backend_role" "this" {
  backend        = var.backend
  role_name      = var.name
  token_policies = [vault_policy.this.name]
}
