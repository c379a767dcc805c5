data "aws_caller_identity" "current" {}

resource "aws_backup_vault" "this" {
  name = "archive-${data.aws_caller_identity.current.account_id}"

  lifecycle {
    create_before_destroy = true
  }
}
