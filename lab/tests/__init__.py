"""Tests that need no Terraform. `scripts/test lab` runs them."""
