resource "aws_rds_cluster" "orders" {
  cluster_identifier        = "orders"
  engine                    = "aurora-postgresql"
  database_name             = "orders"
  master_username           = "orders_admin"
  master_password           = "not-a-real-password"
  skip_final_snapshot       = false
  final_snapshot_identifier = "orders-final"
}
