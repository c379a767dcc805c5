module "team" {
  source      = "./modules/team"
  for_each    = toset(["payments", "logistics"])
  team        = each.key
  environment = "staging"
}
