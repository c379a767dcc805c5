resource "aws_sns_topic" "backups" {
  name = "backup-events"
  tags = { team = "storage" }
}

module "archive" {
  source     = "./modules/archive"
  depends_on = [aws_sns_topic.backups]
}
