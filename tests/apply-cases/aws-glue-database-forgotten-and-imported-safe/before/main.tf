resource "aws_glue_catalog_database" "clicks" {
  name = "clickstream"
}
