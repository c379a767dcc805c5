resource "aws_s3_bucket" "trail" {
  bucket = "acme-trail"
}

resource "terraform_data" "policy_revision" {
  input = 2
}

resource "aws_s3_bucket_policy" "trail" {
  bucket = aws_s3_bucket.trail.id
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = { Service = "cloudtrail.amazonaws.com" }
      Action    = "s3:PutObject"
      Resource  = "${aws_s3_bucket.trail.arn}/*"
    }]
  })

  lifecycle {
    create_before_destroy = false
    replace_triggered_by  = [terraform_data.policy_revision]
  }
}
