module "orders" { source = "./queue" } # Named after what it carries.

output "queue" { value = module.orders.name }
