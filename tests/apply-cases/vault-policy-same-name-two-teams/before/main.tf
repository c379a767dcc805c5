module "team" {
  source      = "./modules/team"
  for_each    = toset(["payments"])
  team        = each.key
  environment = "staging"
}
