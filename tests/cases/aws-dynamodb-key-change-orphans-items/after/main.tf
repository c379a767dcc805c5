locals {
  prefix = "shop-prod"
  flags  = { checkout = true, search = false }
}

resource "aws_dynamodb_table" "flags" {
  name         = "${local.prefix}-flags"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "app"
  range_key    = "flag"

  dynamic "attribute" {
    for_each = ["app", "flag", "changed"]
    content {
      name = attribute.value
      type = "S"
    }
  }

  local_secondary_index {
    name            = "by-change"
    range_key       = "changed"
    projection_type = "ALL"
  }
}

resource "aws_dynamodb_table" "defaults" {
  name         = "${local.prefix}-flags-defaults"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "app"

  attribute {
    name = "app"
    type = "S"
  }
}

resource "aws_dynamodb_table_item" "flag" {
  for_each   = local.flags
  table_name = aws_dynamodb_table.flags.name
  hash_key   = aws_dynamodb_table.flags.hash_key
  range_key  = aws_dynamodb_table.flags.range_key
  item       = jsonencode({ app = { S = "shop" }, flag = { S = each.key }, on = { BOOL = each.value } })
}

resource "aws_dynamodb_table_item" "default" {
  table_name = aws_dynamodb_table.defaults.name
  hash_key   = aws_dynamodb_table.defaults.hash_key
  item       = jsonencode({ app = { S = "shop" } })
}
