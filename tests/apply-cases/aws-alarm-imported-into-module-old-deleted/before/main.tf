resource "aws_cloudwatch_metric_alarm" "latency" {
  alarm_name          = "gateway-latency"
  namespace           = "Gateway"
  metric_name         = "latency"
  statistic           = "Average"
  comparison_operator = "GreaterThanThreshold"
  period              = 60
  evaluation_periods  = 3
  threshold           = 800
}

resource "aws_cloudwatch_metric_alarm" "errors" {
  alarm_name          = "gateway-errors"
  namespace           = "Gateway"
  metric_name         = "errors"
  statistic           = "Average"
  comparison_operator = "GreaterThanThreshold"
  period              = 60
  evaluation_periods  = 3
  threshold           = 5
}
