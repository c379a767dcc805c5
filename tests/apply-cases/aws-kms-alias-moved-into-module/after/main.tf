resource "aws_kms_key" "invoices" {
  description = "Invoice archive"
}

module "alias" {
  source = "./modules/alias"
  name   = "invoices"
  key_id = aws_kms_key.invoices.key_id
}
