variable "database" {}
variable "name" {}
variable "years" {}

resource "aws_glue_catalog_table" "this" {
  name          = var.name
  database_name = var.database

  partition_keys {
    name = "year"
    type = "string"
  }
}

resource "aws_glue_partition" "year" {
  count            = length(var.years)
  database_name    = aws_glue_catalog_table.this.database_name
  table_name       = aws_glue_catalog_table.this.name
  partition_values = [var.years[count.index]]
}
