variable "team" {}
variable "environment" {}

resource "vault_policy" "read" {
  name   = "${var.environment}-read"
  policy = <<-EOT
    path "secret/data/${var.environment}/${var.team}/*" {
      capabilities = ["read"]
    }
  EOT
}
