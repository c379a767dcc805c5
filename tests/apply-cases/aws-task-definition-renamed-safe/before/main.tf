resource "aws_ecs_task_definition" "app" {
  family                = "checkout"
  container_definitions = jsonencode([{ name = "app", image = "checkout:1", memory = 256, essential = true }])
}

resource "aws_cognito_user_pool" "main" {
  name = "customers"
}
