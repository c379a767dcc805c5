resource "postgresql_database" "catalog" {
  name = "catalog"
}

module "search" {
  source     = "./modules/feature"
  database   = postgresql_database.catalog.name
  extensions = ["pg_trgm", "unaccent"]
}

removed {
  from = module.suggest.postgresql_extension.this

  lifecycle {
    destroy = false
  }
}
