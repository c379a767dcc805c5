resource "vault_identity_entity" "robot" {
  name = "robot"
}

resource "vault_identity_group" "deployers" {
  name                       = "deployers"
  external_member_entity_ids = true
  external_policies          = true
  metadata                   = { team = "delivery" }
}

resource "vault_identity_group_member_entity_ids" "robots" {
  group_id          = vault_identity_group.deployers.id
  member_entity_ids = [vault_identity_entity.robot.id]
  exclusive         = false
}

resource "vault_identity_group_policies" "deploy" {
  group_id  = vault_identity_group.deployers.id
  policies  = ["deploy"]
  exclusive = false
}
