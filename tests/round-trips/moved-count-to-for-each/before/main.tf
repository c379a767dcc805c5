locals {
  names = [
    "refunds", # Not in the order of the alphabet.
    "orders",
    "eu/\"late\" $${orders}", // A key that needs escapes.
  ]
}

resource "terraform_data" "queue" {
  count = length(local.names)
  input = { name = local.names[count.index] }
}
/* One for each queue. */
resource "terraform_data" "reader" {
  input = {
    name  = "${local.names[count.index]}-reader"
    queue = terraform_data.queue[count.index].input.name
  }
  count = length(local.names) # Last, for a change.
}
