provider "kubernetes" {}

resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name   = "shop"
    labels = { tier = "gold" }
  }

  lifecycle {
    ignore_changes = [metadata[0].annotations["example.com/owner"], metadata[0].labels["istio-injection"]]
  }
}

resource "kubernetes_labels" "mesh" {
  api_version   = "v1"
  kind          = "Namespace"
  field_manager = "mesh"
  metadata {
    name = kubernetes_namespace_v1.shop.metadata[0].name
  }
  labels = { istio-injection = "enabled" }
}

resource "kubernetes_labels" "pod_security" {
  api_version   = "v1"
  kind          = "Namespace"
  field_manager = "security"
  metadata {
    name = kubernetes_namespace_v1.shop.metadata[0].name
  }
  labels = { "pod-security.kubernetes.io/enforce" = "baseline" }
}

resource "kubernetes_annotations" "owner" {
  api_version   = "v1"
  kind          = "Namespace"
  field_manager = "catalog"
  metadata {
    name = kubernetes_namespace_v1.shop.metadata[0].name
  }
  annotations = { "example.com/owner" = "team-shop" }
}

resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "settings"
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
  data = { LOG_LEVEL = "debug" }

  lifecycle {
    ignore_changes = [data["CHECKOUT_V2"], data["SEARCH_V3"]]
  }
}

resource "kubernetes_config_map_v1_data" "feature" {
  for_each      = { CHECKOUT_V2 = "on", SEARCH_V3 = "off" }
  field_manager = lower(each.key)
  metadata {
    name      = kubernetes_config_map_v1.settings.metadata[0].name
    namespace = kubernetes_config_map_v1.settings.metadata[0].namespace
  }
  data = { (each.key) = each.value }
}
