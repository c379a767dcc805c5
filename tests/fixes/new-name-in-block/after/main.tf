resource "kubernetes_role_binding_v1" "support" {
  metadata {
    name = "support2"
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "edit"
  }
  subject {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Group"
    name      = "support"
  }

  lifecycle {
    create_before_destroy = true
  }
}
