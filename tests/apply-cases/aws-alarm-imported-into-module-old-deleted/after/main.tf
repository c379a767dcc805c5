module "alarm" {
  source    = "./modules/alarm"
  for_each  = { latency = 800, errors = 5 }
  metric    = each.key
  threshold = each.value
}

moved {
  from = aws_cloudwatch_metric_alarm.latency
  to   = module.alarm["latency"].aws_cloudwatch_metric_alarm.this
}

import {
  to = module.alarm["errors"].aws_cloudwatch_metric_alarm.this
  id = "gateway-errors"
}
