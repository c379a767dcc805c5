# Orders, and who reads them. Größe: one queue → two readers.
resource "terraform_data" "queue" {
  input            = { name = "orders" }
  triggers_replace = "premium" # Another tier is another queue.
}

/* Retired, and not to be edited:
resource "terraform_data" "billing" {
  lifecycle { create_before_destroy = true }
}
*/
resource "terraform_data" "billing" { // Finance owns this one.

  lifecycle { prevent_destroy = false } # It can be made again.

  input = {
    queue = terraform_data.queue.input.name
    note  = <<-TEXT
      lifecycle { this = "is only text" }
      }
    TEXT
  }
}
resource "terraform_data" "audit" {
  input = { queue = terraform_data.queue.input.name }
  lifecycle { ignore_changes = [triggers_replace /* set by hand */] }
  # Nothing follows, not even a line break.
}