resource "aws_vpc" "main" {
  cidr_block = "10.40.0.0/16"
}

locals {
  reserved = {
    pods    = "10.40.0.128/26"
    ingress = "10.40.0.160/28"
    batch   = "10.40.0.192/28"
  }
}

resource "aws_subnet" "nodes" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.40.0.0/23"
}

resource "aws_ec2_subnet_cidr_reservation" "this" {
  for_each         = local.reserved
  subnet_id        = aws_subnet.nodes.id
  cidr_block       = each.value
  reservation_type = "prefix"
}
