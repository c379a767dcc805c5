module "queue" { source = "./queue" } # Named before there were others.

output "queue" { value = module.queue.name }
