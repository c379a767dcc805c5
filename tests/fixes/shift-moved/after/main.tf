variable "tables" {
  default = ["orders", "payments"]
}

resource "aws_dynamodb_table" "this" {
  for_each     = { for index, item in var.tables : item => index }
  name         = "shop-${var.tables[each.value]}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_dynamodb_table_item" "schema" {
  for_each   = { for index, item in var.tables : item => index }
  table_name = aws_dynamodb_table.this[each.key].id
  hash_key   = "id"
  item       = jsonencode({ id = { S = "schema" } })
}

moved {
  from = aws_dynamodb_table.this[0]
  to   = aws_dynamodb_table.this["orders"]
}

moved {
  from = aws_dynamodb_table.this[2]
  to   = aws_dynamodb_table.this["payments"]
}

moved {
  from = aws_dynamodb_table_item.schema[0]
  to   = aws_dynamodb_table_item.schema["orders"]
}

moved {
  from = aws_dynamodb_table_item.schema[2]
  to   = aws_dynamodb_table_item.schema["payments"]
}
