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
  count     = length(local.channels)
  rule      = aws_cloudwatch_event_rule.failures.name
  target_id = local.channels[count.index]
  arn       = aws_sns_topic.channel[local.channels[count.index]].arn
}

resource "aws_cloudwatch_metric_alarm" "undelivered" {
  alarm_name          = "batch-failures-undelivered"
  alarm_description   = "Check the targets ${join(", ", aws_cloudwatch_event_target.notify[*].target_id)}"
  namespace           = "AWS/Events"
  metric_name         = "FailedInvocations"
  statistic           = "Sum"
  comparison_operator = "GreaterThanThreshold"
  period              = 300
  evaluation_periods  = 1
  threshold           = 0
}
