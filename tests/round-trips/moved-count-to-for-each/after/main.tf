locals {
  names = [
    "refunds", # Not in the order of the alphabet.
    "orders",
    "eu/\"late\" $${orders}", // A key that needs escapes.
  ]
}

resource "terraform_data" "queue" {
  for_each = toset(local.names)
  input    = { name = each.key }
}
/* One for each queue. */
resource "terraform_data" "reader" {
  input = {
    name  = "${each.key}-reader"
    queue = terraform_data.queue[each.key].input.name
  }
  for_each = toset(local.names) # Last, for a change.
}
