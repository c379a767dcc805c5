removed {
  from = aws_glue_catalog_database.clicks

  lifecycle {
    destroy = false
  }
}

module "lake" {
  source = "./modules/lake"
  name   = "clickstream"
}

import {
  to = module.lake.aws_glue_catalog_database.this
  id = "123456789012:clickstream"
}
