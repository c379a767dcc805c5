resource "aws_ses_receipt_rule_set" "inbound" {
  for_each      = toset(["eu-west-1", "us-east-1"])
  region        = each.key
  rule_set_name = "inbound"
}

resource "aws_ses_receipt_rule" "support" {
  name          = "support"
  rule_set_name = aws_ses_receipt_rule_set.inbound["eu-west-1"].rule_set_name
  recipients    = ["support@example.com"]
}
