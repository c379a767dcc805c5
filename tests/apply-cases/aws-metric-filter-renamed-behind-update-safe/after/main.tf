resource "aws_cloudwatch_log_group" "api" {
  name              = "/services/api"
  retention_in_days = 30
}

resource "aws_cloudwatch_log_metric_filter" "timeouts" {
  name           = "timeouts"
  log_group_name = aws_cloudwatch_log_group.api.name
  pattern        = "timeout"

  metric_transformation {
    name      = "Timeouts"
    namespace = "Api"
    value     = "1"
  }
}
