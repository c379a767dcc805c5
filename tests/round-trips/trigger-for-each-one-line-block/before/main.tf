locals {
  tiers = {
    orders  = "standard"
    refunds = "standard" # This one stays, and so must its readers.
  }
}

resource "terraform_data" "queue" {
  for_each = local.tiers

  input            = { name = each.key }
  triggers_replace = each.value
}
