resource "postgresql_role" "warehouse" {
  name = "warehouse_owner"
}

module "tenant" {
  source   = "./modules/tenant"
  for_each = toset(["payroll"])
  name     = each.key
}
