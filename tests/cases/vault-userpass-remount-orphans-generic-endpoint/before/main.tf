resource "vault_auth_backend" "people" {
  type  = "userpass"
  path  = "people"
  local = false
}

resource "vault_generic_endpoint" "user" {
  for_each             = toset(["ops"])
  path                 = "auth/${vault_auth_backend.people.path}/users/${each.key}"
  ignore_absent_fields = true
  data_json            = jsonencode({ password = "example-only" })
}
