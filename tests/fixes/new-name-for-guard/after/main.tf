resource "aws_secretsmanager_secret" "api_token" {
  name = "billing/api-token2"
}
