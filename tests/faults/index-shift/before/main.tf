variable "tables" {
  default = ["orders", "carts", "payments"]
}

resource "aws_dynamodb_table" "this" {
  count        = length(var.tables)
  name         = "shop-${var.tables[count.index]}"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_dynamodb_table_item" "schema" {
  count      = length(var.tables)
  table_name = aws_dynamodb_table.this[count.index].id
  hash_key   = "id"
  item       = jsonencode({ id = { S = "schema" } })
}
