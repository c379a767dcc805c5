variable "name" {}

resource "aws_glue_catalog_database" "this" {
  name = var.name
}
