resource "aws_glue_catalog_database" "lake" {
  name = "lake"
}

module "events" {
  source   = "./modules/table"
  database = aws_glue_catalog_database.lake.name
  name     = "events"
  years    = ["2025"]
}
