# Old moves stay, for states that have not seen them yet.
moved {
  from = terraform_data.first_draft
  to   = terraform_data.settings
}

resource "terraform_data" "settings" {} # No line break follows.