site_name: Platform handbook
# Instant navigation works only where this is the site's real address.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]

theme:
  name: material
  font: false
  features:
    - navigation.instant
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

extra_javascript:
  - assets/orphan-map.js

nav:
  - Home: index.md
  - Traffic Manager: traffic-manager.md
  - Route table: route-table.md
