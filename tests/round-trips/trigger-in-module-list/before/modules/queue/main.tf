variable "name" { type = string }
variable "tier" { type = string }

resource "terraform_data" "queue" {
  input            = { name = var.name }
  triggers_replace = var.tier
}

resource "terraform_data" "schema" { input = 1 }
resource "terraform_data" "password" { input = 1 }

resource "terraform_data" "billing" {
  input = { queue = terraform_data.queue.input.name }

  lifecycle {
    replace_triggered_by = [
      # Readers cache both [see the runbook].
      terraform_data.schema, // Rarely.

      terraform_data.password.output # No comma here,
    ]
  }
}

resource "terraform_data" "audit" {
  lifecycle {
    replace_triggered_by = [
      terraform_data.schema,
      # terraform_data.queue.id,
    ] # Only the schema matters to it.
    create_before_destroy = false
  }

  input = { queue = terraform_data.queue.input.name }
}
