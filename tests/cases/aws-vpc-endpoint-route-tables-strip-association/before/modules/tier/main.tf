variable "vpc_id" {}
variable "endpoint_id" {}

resource "aws_route_table" "this" {
  vpc_id = var.vpc_id
}

resource "aws_vpc_endpoint_route_table_association" "s3" {
  vpc_endpoint_id = var.endpoint_id
  route_table_id  = aws_route_table.this.id
}
