resource "kubernetes_namespace_v1" "jobs" {
  metadata {
    name = "jobs"
  }
}

resource "kubernetes_service_account" "runner" {
  metadata {
    name      = "runner"
    namespace = kubernetes_namespace_v1.jobs.metadata[0].name
  }
}
