locals {
  instance_type = "t3.small"
}

resource "random_id" "suffix" {
  byte_length = 4
  keepers     = { instance_type = local.instance_type }
}

resource "aws_launch_template" "render" {
  name          = "render-${random_id.suffix.hex}"
  instance_type = local.instance_type

  lifecycle {
    create_before_destroy = true
  }
}
