resource "aws_vpc" "office" {
  cidr_block = "10.1.0.0/16"
}

resource "aws_vpc" "shop" {
  cidr_block = "10.2.0.0/16"
}

resource "aws_vpc_security_group_ingress_rule" "ssh" {
  security_group_id = aws_vpc.office.default_security_group_id
  cidr_ipv4         = "192.168.0.0/24"
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
}

resource "aws_security_group_rule" "https" {
  type              = "ingress"
  security_group_id = aws_vpc.office.default_security_group_id
  cidr_blocks       = ["192.168.0.0/24"]
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
}

resource "aws_default_security_group" "office" {
  vpc_id = aws_vpc.office.id
}
