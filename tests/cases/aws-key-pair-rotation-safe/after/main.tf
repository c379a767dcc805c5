variable "public_key" {
  default = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC"
}

resource "aws_key_pair" "deploy" {
  key_name   = "deploy"
  public_key = var.public_key
}

resource "aws_launch_template" "pool" {
  for_each      = toset(["web", "worker"])
  name          = each.key
  instance_type = "t3.small"
  key_name      = aws_key_pair.deploy.key_name
}
