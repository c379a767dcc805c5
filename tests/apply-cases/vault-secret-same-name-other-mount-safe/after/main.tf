resource "vault_mount" "this" {
  for_each = toset(["legacy", "apps"])
  path     = each.key
  type     = "kv"
  options  = { version = "2" }
}

resource "vault_kv_secret_v2" "mailer" {
  mount     = vault_mount.this["apps"].path
  name      = "mailer/smtp"
  data_json = jsonencode({ host = "smtp.harbourlight.example" })

  lifecycle {
    create_before_destroy = true
  }
}
