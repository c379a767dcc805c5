variable "name" {}

resource "kubernetes_namespace_v1" "this" {
  metadata {
    name = var.name
  }
}

resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = kubernetes_namespace_v1.this.metadata[0].name
  }
  data = { ENVIRONMENT = var.name }
}

resource "kubernetes_cluster_role_v1" "reader" {
  metadata {
    name = "pod-reader"
  }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get", "list"]
  }
}
