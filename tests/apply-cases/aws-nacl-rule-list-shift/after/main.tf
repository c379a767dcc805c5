resource "aws_vpc" "main" {
  cidr_block = "10.40.0.0/16"
}

locals {
  allowed = [
    { number = 90, cidr = "192.0.2.0/24" },
    { number = 100, cidr = "198.51.100.0/24" },
  ]
}

resource "aws_network_acl" "edge" {
  vpc_id = aws_vpc.main.id
}

resource "aws_network_acl_rule" "https" {
  count          = length(local.allowed)
  network_acl_id = aws_network_acl.edge.id
  rule_number    = local.allowed[count.index].number
  cidr_block     = local.allowed[count.index].cidr
  protocol       = "tcp"
  rule_action    = "allow"
  from_port      = 443
  to_port        = 443
}
