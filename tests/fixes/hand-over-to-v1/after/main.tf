resource "kubernetes_secret_v1" "webhook" {
  metadata {
    name = "webhook"
  }
  data = { token = "not-a-real-token" }
}

resource "kubernetes_role_v1" "read_webhook" {
  metadata {
    name = "read-webhook"
  }
  rule {
    api_groups     = [""]
    resources      = ["secrets"]
    resource_names = [kubernetes_secret_v1.webhook.metadata[0].name]
    verbs          = ["get"]
  }
}

removed {
  from = kubernetes_role.read_webhook

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_role_v1.read_webhook
  id = "default/read-webhook"
}

removed {
  from = kubernetes_secret.webhook

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_secret_v1.webhook
  id = "default/webhook"
}
