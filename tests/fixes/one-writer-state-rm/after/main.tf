resource "vault_policy" "billing" {
  name   = "staging-read"
  policy = <<-EOT
    path "secret/data/billing/*" {
      capabilities = ["read"]
    }

    path "secret/data/reports/*" {
      capabilities = ["read"]
    }
  EOT
}
