resource "aws_vpc" "main" {
  cidr_block = "10.40.0.0/16"
}

resource "aws_network_acl" "edge" {
  vpc_id = aws_vpc.main.id
}

resource "aws_network_acl_rule" "in" {
  network_acl_id = aws_network_acl.edge.id
  rule_number    = 100
  cidr_block     = "0.0.0.0/0"
  protocol       = "tcp"
  rule_action    = "allow"
  from_port      = 443
  to_port        = 443
}
