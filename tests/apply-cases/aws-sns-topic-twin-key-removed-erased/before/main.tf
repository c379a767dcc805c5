resource "aws_sns_topic" "alerts" {
  for_each = { orders = "on-call", payments = "on-call" }
  name     = each.value
}
