module "ireland" {
  source = "./modules/regional"
}
