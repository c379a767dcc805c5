resource "aws_iam_account_password_policy" "strict" {
  minimum_password_length = 16
  require_numbers         = true
  require_symbols         = true
}
