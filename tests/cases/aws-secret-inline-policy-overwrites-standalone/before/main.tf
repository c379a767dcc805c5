data "aws_iam_policy_document" "reader" {
  for_each = toset(["app", "audit"])
  statement {
    actions   = ["secretsmanager:GetSecretValue"]
    resources = ["*"]
    principals {
      type        = "AWS"
      identifiers = ["arn:aws:iam::123456789012:role/${each.key}"]
    }
  }
}

resource "aws_secretsmanager_secret" "api" {
  name = "shop/api"
}

resource "aws_secretsmanager_secret_policy" "audit" {
  secret_arn = aws_secretsmanager_secret.api.arn
  policy     = data.aws_iam_policy_document.reader["audit"].json
}
