resource "aws_ssm_parameter" "api_url" {
  name  = "/shop/api-url"
  type  = "String"
  value = "https://api.example.com"
}

import {
  to = aws_ssm_parameter.api_url
  id = "/shop/api-url"
}

removed {
  from = aws_ssm_parameter.url

  lifecycle {
    destroy = false
  }
}
