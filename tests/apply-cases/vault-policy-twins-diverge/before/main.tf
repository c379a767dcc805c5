resource "vault_policy" "billing" {
  name   = "staging-read"
  policy = <<-EOT
    path "secret/data/billing/*" {
      capabilities = ["read"]
    }
  EOT
}

resource "vault_policy" "reports" {
  name   = "staging-read"
  policy = <<-EOT
    path "secret/data/billing/*" {
      capabilities = ["read"]
    }
  EOT
}
