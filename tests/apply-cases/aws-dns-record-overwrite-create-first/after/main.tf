resource "aws_route53_zone" "main" {
  name = "harbourlight.example"
}

resource "terraform_data" "release" {
  input = "42"
}

resource "aws_route53_record" "status" {
  zone_id         = aws_route53_zone.main.zone_id
  name            = "status.harbourlight.example"
  type            = "A"
  ttl             = 60
  records         = ["192.0.2.10"]
  allow_overwrite = true

  lifecycle {
    create_before_destroy = true
    replace_triggered_by  = [terraform_data.release]
  }
}
