locals {
  services = ["api", "web", "worker"]
}

resource "aws_iam_role" "this" {
  for_each = {
    "api"    = 0
    "web"    = 1
    "worker" = 2
  }

  name = local.services[each.value]
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ecs-tasks.amazonaws.com" } }]
  })

  lifecycle {
    create_before_destroy = true
  }
}

moved {
  from = aws_iam_role.this[1]
  to   = aws_iam_role.this["api"]
}

moved {
  from = aws_iam_role.this[2]
  to   = aws_iam_role.this["web"]
}

moved {
  from = aws_iam_role.this[3]
  to   = aws_iam_role.this["worker"]
}
