resource "aws_sns_topic" "alerts" {
  for_each = { orders = "on-call" }
  name     = each.value
}
