provider "vault" {}
