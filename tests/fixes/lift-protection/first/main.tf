resource "aws_dynamodb_table" "flags" {
  name                        = "flags"
  billing_mode                = "PAY_PER_REQUEST"
  hash_key                    = "name"
  deletion_protection_enabled = false

  attribute {
    name = "name"
    type = "S"
  }
}

resource "aws_dynamodb_table_item" "checkout" {
  table_name = aws_dynamodb_table.flags.name
  hash_key   = aws_dynamodb_table.flags.hash_key
  item       = jsonencode({ name = { S = "new-checkout" }, enabled = { BOOL = true } })
}
