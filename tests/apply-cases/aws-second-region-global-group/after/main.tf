module "ireland" {
  source = "./modules/regional"
}

module "ohio" {
  source    = "./modules/regional"
  providers = { aws = aws.ohio }
}
