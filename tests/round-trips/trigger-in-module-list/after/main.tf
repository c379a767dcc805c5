module "orders" {
  source = "./modules/queue"
  name   = "orders"
  tier   = "premium"
}

# The same code, so it gets the trigger too. Nothing in it may be replaced.
module "refunds" {
  source = "./modules/../modules/queue/"
  name   = "refunds"
  tier   = "standard"
}

# It has the name of a block in the module, and nothing to do with it.
resource "terraform_data" "billing" {}
