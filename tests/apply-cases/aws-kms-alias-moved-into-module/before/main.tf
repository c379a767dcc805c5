resource "aws_kms_key" "invoices" {
  description = "Invoice archive"
}

resource "aws_kms_alias" "invoices" {
  name          = "alias/invoices"
  target_key_id = aws_kms_key.invoices.key_id
}

resource "aws_ssm_parameter" "key_alias" {
  name  = "/invoices/key-alias"
  type  = "String"
  value = aws_kms_alias.invoices.arn
}
