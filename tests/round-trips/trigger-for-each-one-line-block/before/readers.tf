# A block on one line has room for one argument.
resource "terraform_data" "audit" { input = { queue = terraform_data.queue["orders"].input.name } } # By law.
resource "terraform_data" "ledger" { input = { queue = terraform_data.queue["refunds"].input.name } }

resource "terraform_data" "worker" {
  for_each = local.tiers // One for each queue.
  lifecycle {}
  input = { queue = terraform_data.queue[each.key].input.name }
}
