resource "aws_iam_role" "billing_task" {
  name = "billing-task"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ecs-tasks.amazonaws.com" } }]
  })
}

moved {
  from = aws_iam_role.task
  to   = aws_iam_role.billing_task
}
