variable "components" {
  type    = list(string)
  default = ["web", "worker"]
}

resource "aws_cloudwatch_log_group" "app" {
  count = length(var.components)

  name              = "/shop/${var.components[count.index]}"
  retention_in_days = 14
}

resource "aws_cloudwatch_log_stream" "audit" {
  count = length(var.components)

  name           = "audit"
  log_group_name = aws_cloudwatch_log_group.app[count.index].name

  lifecycle {
    replace_triggered_by = [aws_cloudwatch_log_group.app[count.index].id]
  }
}

resource "aws_cloudwatch_log_metric_filter" "errors" {
  count = length(var.components)

  name           = "${var.components[count.index]}-errors"
  log_group_name = element(aws_cloudwatch_log_group.app[*].name, count.index)
  pattern        = "ERROR"

  metric_transformation {
    name      = "${var.components[count.index]}Errors"
    namespace = "Shop"
    value     = "1"
  }

  lifecycle {
    replace_triggered_by = [aws_cloudwatch_log_group.app[count.index].id]
  }
}

resource "aws_iam_role" "shipper" {
  name = "log-shipper"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = "lambda.amazonaws.com" }
    }]
  })
}

resource "aws_lambda_function" "shipper" {
  function_name = "log-shipper"
  role          = aws_iam_role.shipper.arn
  package_type  = "Image"
  image_uri     = "123456789012.dkr.ecr.eu-west-1.amazonaws.com/shipper:2.0.1"

  image_config {
    command = ["app.handler"]
  }
}

resource "aws_cloudwatch_log_subscription_filter" "ship" {
  count = length(var.components)

  name            = "ship"
  log_group_name  = aws_cloudwatch_log_group.app[count.index].name
  filter_pattern  = ""
  destination_arn = aws_lambda_function.shipper.arn

  lifecycle {
    replace_triggered_by = [aws_cloudwatch_log_group.app[count.index].id]
  }
}

resource "aws_ssm_parameter" "log_groups" {
  name           = "/shop/log-groups"
  type           = "StringList"
  insecure_value = join(",", aws_cloudwatch_log_group.app[*].name)
}
