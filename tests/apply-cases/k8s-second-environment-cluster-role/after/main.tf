module "environment" {
  source   = "./modules/environment"
  for_each = toset(["staging", "preview"])
  name     = each.key
}
