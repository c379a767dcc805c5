resource "terraform_data" "queue" { input = { name = "orders" } }

resource "terraform_data" "reader" {
  for_each = toset(["audit", "billing"]) /* by team */

  input = {
    name  = "orders-${each.key}"
    queue = terraform_data.queue.input.name
  }
}

output "name" { value = terraform_data.queue.input.name }
