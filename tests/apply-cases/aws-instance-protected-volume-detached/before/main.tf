resource "aws_vpc" "main" {
  cidr_block = "10.40.0.0/16"
}

resource "aws_subnet" "tools" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.40.1.0/24"
  availability_zone = "eu-west-1a"
}

resource "aws_instance" "build" {
  ami                     = "ami-0a1b2c3d4e5f60001"
  instance_type           = "t3.small"
  subnet_id               = aws_subnet.tools.id
  disable_api_termination = true
}

resource "aws_ebs_volume" "cache" {
  availability_zone = "eu-west-1a"
  size              = 40
}

resource "aws_volume_attachment" "cache" {
  device_name = "/dev/sdf"
  instance_id = aws_instance.build.id
  volume_id   = aws_ebs_volume.cache.id
}
