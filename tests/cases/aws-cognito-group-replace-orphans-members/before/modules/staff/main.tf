variable "pool_id" {}
variable "users" {}

locals {
  memberships = merge([for user, groups in var.users : { for group in groups : "${user}/${group}" => { user = user, group = group } }]...)
}

resource "aws_cognito_user" "this" {
  for_each     = var.users
  user_pool_id = var.pool_id
  username     = each.key
}

resource "aws_cognito_user_in_group" "this" {
  for_each     = local.memberships
  user_pool_id = var.pool_id
  group_name   = each.value.group
  username     = aws_cognito_user.this[each.value.user].username
}
