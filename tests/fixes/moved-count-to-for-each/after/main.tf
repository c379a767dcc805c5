locals {
  channels = ["audit", "pager"]
}

resource "aws_cloudwatch_event_rule" "failures" {
  name          = "batch-failures"
  event_pattern = jsonencode({ source = ["aws.batch"] })
}

resource "aws_sns_topic" "channel" {
  for_each = toset(local.channels)
  name     = each.key
}

resource "aws_cloudwatch_event_target" "notify" {
  for_each  = toset(local.channels)
  rule      = aws_cloudwatch_event_rule.failures.name
  target_id = each.key
  arn       = aws_sns_topic.channel[each.key].arn
}

moved {
  from = aws_cloudwatch_event_target.notify[0]
  to   = aws_cloudwatch_event_target.notify["audit"]
}

moved {
  from = aws_cloudwatch_event_target.notify[1]
  to   = aws_cloudwatch_event_target.notify["pager"]
}
