resource "postgresql_database" "catalog" {
  name = "catalog"
}

module "search" {
  source     = "./modules/feature"
  database   = postgresql_database.catalog.name
  extensions = ["pg_trgm", "unaccent"]
}

module "suggest" {
  source     = "./modules/feature"
  database   = postgresql_database.catalog.name
  extensions = ["pg_trgm", "fuzzystrmatch"]
  depends_on = [module.search]
}
