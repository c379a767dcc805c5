resource "aws_s3_bucket" "config" {
  bucket = "acme-config"
}

resource "aws_s3_object" "app_settings" {
  bucket  = aws_s3_bucket.config.id
  key     = "app/settings.json"
  content = jsonencode({ workers = 4 })

  lifecycle {
    create_before_destroy = true
  }
}

moved {
  from = aws_s3_object.settings
  to   = aws_s3_object.app_settings
}
