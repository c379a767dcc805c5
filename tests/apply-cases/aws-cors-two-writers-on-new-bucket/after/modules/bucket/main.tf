variable "prefix" {}

resource "aws_s3_bucket" "this" {
  bucket_prefix = var.prefix
}

resource "aws_s3_bucket_cors_configuration" "this" {
  bucket = aws_s3_bucket.this.id

  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
}

output "id" {
  value = aws_s3_bucket.this.id
}
