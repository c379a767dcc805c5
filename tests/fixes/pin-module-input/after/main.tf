module "approle" {
  source        = "git::https://git.example.com/platform/approle.git?ref=v1.2.0"
  path          = "apps"
  cluster_local = false
}

resource "vault_approle_auth_backend_role" "ci" {
  backend   = module.approle.path
  role_name = "ci"
}
