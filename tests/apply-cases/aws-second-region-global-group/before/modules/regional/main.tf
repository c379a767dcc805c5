terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_cloudwatch_event_bus" "this" {
  name = "fulfilment"
}

resource "aws_iam_group" "operators" {
  name = "fulfilment-operators"
}
