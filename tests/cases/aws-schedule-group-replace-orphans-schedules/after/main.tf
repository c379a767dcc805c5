data "aws_caller_identity" "current" {}

locals {
  groups = { live = aws_scheduler_schedule_group.billing.name, trial = "default" }
}

resource "aws_scheduler_schedule_group" "billing" {
  name = "billing"
}

resource "aws_scheduler_schedule" "invoice" {
  for_each            = local.groups
  name                = "invoice"
  group_name          = each.value
  schedule_expression = "rate(1 day)"

  flexible_time_window {
    mode = "OFF"
  }

  target {
    arn      = "arn:aws:sqs:eu-west-1:${data.aws_caller_identity.current.account_id}:invoices"
    role_arn = "arn:aws:iam::${data.aws_caller_identity.current.account_id}:role/scheduler"
  }
}
