module "client" {
  source   = "./modules/client"
  for_each = toset(["pipeline", "scheduler"])
  name     = each.key
}
