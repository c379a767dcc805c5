module "repository" {
  source   = "./modules/repository"
  for_each = toset(["storefront", "search"])
  name     = each.key
}

resource "aws_ecr_lifecycle_policy" "untagged" {
  repository = module.repository["search"].name
  policy = jsonencode({
    rules = [{
      rulePriority = 2
      selection    = { tagStatus = "untagged", countType = "sinceImagePushed", countUnit = "days", countNumber = 7 }
      action       = { type = "expire" }
    }]
  })
}
