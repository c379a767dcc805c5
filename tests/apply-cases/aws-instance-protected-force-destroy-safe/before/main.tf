resource "aws_instance" "bastion" {
  ami                     = "ami-0a1b2c3d4e5f60001"
  instance_type           = "t3.micro"
  disable_api_termination = true
  force_destroy           = true
}
