"""Records what Terraform really does. Run it through scripts/record."""
