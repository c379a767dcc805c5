variable "metric" {}
variable "threshold" {}

resource "aws_cloudwatch_metric_alarm" "this" {
  alarm_name          = "gateway-${var.metric}"
  namespace           = "Gateway"
  metric_name         = var.metric
  statistic           = "Average"
  comparison_operator = "GreaterThanThreshold"
  period              = 60
  evaluation_periods  = 3
  threshold           = var.threshold
}
