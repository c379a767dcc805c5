resource "aws_sns_topic" "uploads" {
  name = "upload-events"
}

module "uploads" {
  source = "./modules/bucket"
  prefix = "uploads-"
}

resource "aws_s3_bucket_cors_configuration" "browser_put" {
  bucket = module.uploads.id

  cors_rule {
    allowed_methods = ["PUT"]
    allowed_origins = ["https://app.harbourlight.example"]
  }
}
