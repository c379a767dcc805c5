locals {
  labels = { app = "web" }
}

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name = "web"
  }
  spec {
    selector {
      match_labels = local.labels
    }
    template {
      metadata {
        labels = local.labels
      }
      spec {
        container {
          name  = "web"
          image = "web:1"
          env {
            name  = "PORT"
            value = "8080"
          }
        }
      }
    }
  }
  lifecycle {
    ignore_changes = [spec[0].template[0].spec[0].container[0].env]
  }
}

resource "kubernetes_env" "tracing" {
  api_version = "apps/v1"
  kind        = "Deployment"
  container   = "web"
  metadata {
    name = kubernetes_deployment_v1.web.metadata[0].name
  }
  env {
    name  = "TRACING"
    value = "on"
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v1" "web" {
  metadata {
    name = "web"
  }
  spec {
    max_replicas = 3
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = kubernetes_deployment_v1.web.metadata[0].name
    }
  }
}
