module "client" {
  source   = "./modules/client"
  for_each = toset(["pipeline", "scheduler"])
  name     = each.key
}

resource "vault_token_auth_backend_role" "ci" {
  role_name        = "pipeline"
  allowed_policies = ["pipeline"]
  depends_on       = [module.client]
}
