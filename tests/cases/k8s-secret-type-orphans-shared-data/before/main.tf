locals {
  name = "app"
}

resource "kubernetes_secret_v1" "app" {
  metadata {
    name = local.name
  }
  type = "Opaque"
  lifecycle {
    ignore_changes = [data["licence"]]
  }
  data = { mode = "live" }
}

resource "kubernetes_secret_v1_data" "licence" {
  metadata {
    name = local.name
  }
  field_manager = "licence"
  data          = { licence = "example-only" }
  depends_on    = [kubernetes_secret_v1.app]
}

resource "kubernetes_config_map_v1" "app" {
  metadata {
    name = kubernetes_secret_v1.app.metadata[0].name
  }
  lifecycle {
    ignore_changes = [data]
  }
}

resource "kubernetes_config_map_v1_data" "banner" {
  metadata {
    name = kubernetes_config_map_v1.app.metadata[0].name
  }
  field_manager = "banner"
  data          = { banner = "hello" }
}
