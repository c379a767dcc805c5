variable "key_name" {}

resource "aws_launch_template" "this" {
  name_prefix   = "workers-"
  instance_type = "t3.small"
  key_name      = var.key_name

  lifecycle {
    create_before_destroy = true
  }
}
