resource "postgresql_database" "shop" {
  name = "shop"
}

module "area" {
  source   = "./modules/area"
  for_each = toset(["sales", "stock"])
  database = postgresql_database.shop.name
  name     = each.key
}

resource "postgresql_function" "version" {
  for_each = module.area
  name     = "version"
  database = postgresql_database.shop.name
  schema   = each.value.schema
  returns  = "integer"
  language = "plpgsql"
  body     = "BEGIN RETURN 1; END;"

  lifecycle {
    replace_triggered_by = [terraform_data.schema_id[each.key]]
  }
}

resource "terraform_data" "schema_id" {
  for_each = toset(keys(module.area))

  input = module.area[each.key].schema_id
}
