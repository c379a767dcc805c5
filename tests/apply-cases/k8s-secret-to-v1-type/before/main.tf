resource "kubernetes_secret" "webhook" {
  metadata {
    name = "webhook"
  }
  data = { token = "not-a-real-token" }
}

resource "kubernetes_role" "read_webhook" {
  metadata {
    name = "read-webhook"
  }
  rule {
    api_groups     = [""]
    resources      = ["secrets"]
    resource_names = [kubernetes_secret.webhook.metadata[0].name]
    verbs          = ["get"]
  }
}
