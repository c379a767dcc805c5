resource "aws_cloudwatch_log_group" "api" {
  name         = "/shop/api"
  skip_destroy = true
}
