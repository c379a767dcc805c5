resource "aws_cloudwatch_log_group" "collector" {
  name = "/hosts/collector"
}

resource "aws_cloudwatch_log_metric_filter" "errors" {
  name           = "errors"
  log_group_name = aws_cloudwatch_log_group.collector.name
  pattern        = "ERROR"

  metric_transformation {
    name      = "CollectorErrors"
    namespace = "Hosts"
    value     = "1"
  }
}

resource "aws_instance" "collector" {
  ami                     = "ami-0a1b2c3d4e5f60002"
  instance_type           = "t3.micro"
  disable_api_termination = true
  user_data               = "LOG_GROUP=${aws_cloudwatch_log_group.collector.name}"
}
