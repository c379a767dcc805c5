resource "aws_sns_topic" "backups" {
  name = "backup-events"

}

module "archive" {
  source     = "./modules/archive"
  depends_on = [aws_sns_topic.backups]
}
