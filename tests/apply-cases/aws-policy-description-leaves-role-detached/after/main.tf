locals {
  services = {
    billing  = "Read access to the billing queue"
    shipping = "Shipping access"
  }
}

module "service" {
  source      = "./modules/service"
  for_each    = local.services
  name        = each.key
  description = each.value
}
