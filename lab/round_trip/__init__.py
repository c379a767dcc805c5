"""Lets `orphanmap fix` edit a case, and has Terraform judge the result."""
