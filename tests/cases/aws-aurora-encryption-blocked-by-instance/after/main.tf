resource "aws_rds_cluster" "this" {
  cluster_identifier  = "orders"
  engine              = "aurora-postgresql"
  master_username     = "app"
  master_password     = "example-only"
  skip_final_snapshot = true
  storage_encrypted   = true
}

resource "aws_rds_cluster_instance" "this" {
  count              = 1
  identifier         = "orders-${count.index}"
  cluster_identifier = aws_rds_cluster.this.cluster_identifier
  engine             = aws_rds_cluster.this.engine
  instance_class     = "db.r6g.large"
}
