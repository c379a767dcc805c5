resource "aws_iam_account_password_policy" "main" {
  minimum_password_length = 12
  require_numbers         = true
}

module "baseline" {
  source = "./modules/baseline"
}
