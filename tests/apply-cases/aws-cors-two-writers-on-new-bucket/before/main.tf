resource "aws_sns_topic" "uploads" {
  name = "upload-events"
}
