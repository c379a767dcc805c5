locals {
  all   = { for key, queue in { a = terraform_data.queue } : key => queue.input if key != "" }
  name  = try(lookup(merge(local.all, {}), "a", null).name, [local.name][*][0], "x-${local.text}")
  text  = "%{for item in [1, -2.5]}${item > 1 ? "a" : "b"}%{endfor}" /* c */ # d
  token = sensitive("secret")
}
resource "terraform_data" "queue" {
  input            = { name = "orders" }
  triggers_replace = "premium"
}
resource "terraform_data" "billing" { input = { queue = terraform_data.queue.input.name } } # a
resource "terraform_data" "audit" {
  input = { queue = terraform_data.queue.input.name }
  dynamic "part" {
    for_each = local.all
    content { name = "${part.value}${local.name}" }
  }
  lifecycle {
    replace_triggered_by = [
      terraform_data.billing, # a
      terraform_data.billing  # b
    ]
  }
}
moved {
  from = terraform_data.old
  to   = terraform_data.audit
}
