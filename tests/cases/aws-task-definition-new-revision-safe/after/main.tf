locals {
  name = "checkout"
}

resource "aws_ecs_cluster" "main" {
  name = local.name
}

resource "aws_cloudwatch_log_group" "app" {
  name = aws_ecs_task_definition.app.family
}

resource "aws_ssm_parameter" "family" {
  name           = "/deploy/family"
  type           = "String"
  insecure_value = aws_ecs_task_definition.app.family
}

resource "aws_ecs_task_definition" "app" {
  family                = local.name
  container_definitions = jsonencode([{ name = "app", image = "checkout:1.5", memory = 128, essential = true }])
}

resource "aws_cloudwatch_event_rule" "nightly" {
  name                = local.name
  schedule_expression = "rate(1 day)"
}

resource "aws_cloudwatch_event_target" "nightly" {
  rule      = aws_cloudwatch_event_rule.nightly.name
  target_id = local.name
  arn       = aws_ecs_cluster.main.arn
  role_arn  = "arn:aws:iam::123456789012:role/events"

  ecs_target {
    task_definition_arn = aws_ecs_task_definition.app.arn
  }
}
