variable "path" {}
variable "cluster_local" {}

resource "vault_auth_backend" "this" {
  type  = "approle"
  path  = var.path
  local = var.cluster_local
}

resource "vault_approle_auth_backend_role" "default" {
  backend   = vault_auth_backend.this.path
  role_name = "default"
}

output "path" {
  value = vault_auth_backend.this.path
}

output "backend_id" {
  value = vault_auth_backend.this.id
}
