locals {
  services = {
    billing  = "Billing access"
    shipping = "Shipping access"
  }
}

module "service" {
  source      = "./modules/service"
  for_each    = local.services
  name        = each.key
  description = each.value
}
