"""Random edits, with the order that Terraform gives their steps."""
