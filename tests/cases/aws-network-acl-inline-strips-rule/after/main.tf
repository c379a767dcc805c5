locals {
  extra_rules = {
    vpn      = { egress = false, cidr = "172.16.0.0/12" }
    outbound = { egress = true, cidr = "0.0.0.0/0" }
  }
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_network_acl" "private" {
  vpc_id = aws_vpc.main.id
  tags   = { Name = "private", Team = "network" }

  ingress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    cidr_block = aws_vpc.main.cidr_block
    from_port  = 443
    to_port    = 443
  }
}

resource "aws_network_acl_rule" "extra" {
  for_each       = local.extra_rules
  network_acl_id = aws_network_acl.private.id
  rule_number    = 200
  egress         = each.value.egress
  rule_action    = "allow"
  protocol       = "tcp"
  cidr_block     = each.value.cidr
  from_port      = 22
  to_port        = 22
}
