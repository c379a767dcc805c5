resource "aws_rds_cluster" "orders" {
  cluster_identifier  = "orders"
  engine              = "aurora-postgresql"
  database_name       = "orders_live"
  master_username     = "orders_admin"
  master_password     = "not-a-real-password"
  skip_final_snapshot = true

  final_snapshot_identifier = "final-snapshot"
}
