module "environment" {
  source   = "./modules/environment"
  for_each = toset(["staging"])
  name     = each.key
}
