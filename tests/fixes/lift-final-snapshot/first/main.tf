resource "aws_rds_cluster" "orders" {
  cluster_identifier = "orders"
  engine             = "aurora-postgresql"
  database_name      = "orders"
  master_username    = "orders_admin"
  master_password    = "not-a-real-password"


  final_snapshot_identifier = "final-snapshot"
}
