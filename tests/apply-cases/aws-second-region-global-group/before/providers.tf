terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

provider "aws" {
  region                  = "eu-west-1"
  max_retries             = 2
  skip_metadata_api_check = true
  s3_use_path_style       = true
}

provider "aws" {
  alias                   = "ohio"
  region                  = "us-east-2"
  max_retries             = 2
  skip_metadata_api_check = true
  s3_use_path_style       = true
}
