resource "kubernetes_namespace_v1" "jobs" {
  metadata {
    name = "jobs"
  }
}

resource "kubernetes_service_account_v1" "runner" {
  metadata {
    name      = "runner"
    namespace = kubernetes_namespace_v1.jobs.metadata[0].name
  }
}

import {
  to = kubernetes_service_account_v1.runner
  id = "jobs/runner"
}
