resource "aws_vpc" "main" {
  cidr_block = "10.40.0.0/16"
}

resource "aws_subnet" "edge" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.40.1.0/24"
  availability_zone = "eu-west-1a"
}

resource "aws_lb" "edge" {
  name               = "edge"
  load_balancer_type = "network"
  internal           = true
  subnets            = [aws_subnet.edge.id]
}

resource "aws_lb_target_group" "this" {
  for_each = { storefront = 8080 }

  name_prefix = "shop-"
  port        = each.value
  protocol    = "TCP"
  target_type = "ip"
  vpc_id      = aws_vpc.main.id

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_lb_listener" "shop" {
  load_balancer_arn = aws_lb.edge.arn
  port              = 80
  protocol          = "TCP"

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.this["storefront"].arn
  }
}
