resource "aws_cognito_user_pool" "main" {
  name = "backoffice"
}

resource "aws_cognito_user_group" "this" {
  for_each     = toset(["admins", "support"])
  name         = each.key
  user_pool_id = aws_cognito_user_pool.main.id
}

module "staff" {
  source  = "./modules/staff"
  pool_id = aws_cognito_user_pool.main.id
  users = {
    ops-1  = [aws_cognito_user_group.this["admins"].name, aws_cognito_user_group.this["support"].name]
    desk-1 = [aws_cognito_user_group.this["support"].name]
  }
}
