removed {
  from = postgresql_role.warehouse

  lifecycle {
    destroy = false
  }
}

module "tenant" {
  source   = "./modules/tenant"
  for_each = toset(["payroll", "warehouse"])
  name     = each.key
}

import {
  to = module.tenant["warehouse"].postgresql_role.owner
  id = "warehouse_owner"
}
