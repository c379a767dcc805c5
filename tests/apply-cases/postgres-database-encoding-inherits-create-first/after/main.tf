resource "postgresql_database" "bookings" {
  name     = "bookings"
  encoding = "UTF8"
  template = "template0"
}

resource "postgresql_schema" "audit" {
  database = postgresql_database.bookings.name
  name     = "audit"
}

resource "terraform_data" "connection" {
  input = "dbname=${postgresql_database.bookings.name}"

  lifecycle {
    create_before_destroy = true
  }
}
