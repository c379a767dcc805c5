resource "aws_vpc" "main" {
  cidr_block = "10.40.0.0/16"
}

resource "aws_lb_target_group" "storefront" {
  name        = "storefront"
  port        = 8080
  protocol    = "HTTP"
  target_type = "ip"
  vpc_id      = aws_vpc.main.id

  lifecycle {
    create_before_destroy = true
  }
}
