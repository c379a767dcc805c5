locals {
  family = "postgres15"
}

resource "aws_db_parameter_group" "ledger" {
  name   = "ledger"
  family = local.family

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_db_parameter_group" "reports" {
  name   = "reports-${local.family}"
  family = local.family

  lifecycle {
    create_before_destroy = true
  }
}
