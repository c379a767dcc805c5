terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

resource "aws_cloudwatch_event_bus" "this" {
  name = "fulfilment"
}

resource "aws_db_parameter_group" "this" {
  name   = "fulfilment"
  family = "postgres16"
}
