resource "aws_cloudwatch_log_group" "api" {
  name         = "/shop/api-v2"
  skip_destroy = true
}

resource "aws_cloudwatch_log_group" "archive" {
  name              = "/shop/api"
  retention_in_days = 365
}
