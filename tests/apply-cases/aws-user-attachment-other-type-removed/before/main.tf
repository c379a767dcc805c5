resource "aws_iam_user" "exporter" {
  name = "report-exporter"
}

resource "aws_iam_policy" "export" {
  name = "report-export"
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:PutObject", Resource = "*" }]
  })
}

resource "aws_iam_user_policy_attachment" "export" {
  user       = aws_iam_user.exporter.name
  policy_arn = aws_iam_policy.export.arn
}

resource "aws_iam_policy_attachment" "legacy" {
  name       = "report-export"
  users      = [aws_iam_user.exporter.name]
  policy_arn = aws_iam_policy.export.arn
}
