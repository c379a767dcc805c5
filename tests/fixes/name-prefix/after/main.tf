resource "aws_key_pair" "deploy" {
  key_name_prefix = "deploy-"
  public_key      = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJhNVY1xYJBQWAQ7O1gUSAKfC94gMZDVZm4U4iuZbO4l"
}

module "workers" {
  source   = "./modules/workers"
  key_name = aws_key_pair.deploy.key_name
}
