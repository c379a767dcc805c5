module "repository" {
  source   = "./modules/repository"
  for_each = toset(["storefront", "search"])
  name     = each.key
}
