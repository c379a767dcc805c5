# shellcheck shell=bash
# Finds or installs the browsers for the tests, and exports their paths as CHROMIUM and FIREFOX.

. "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

# Prints the path of the first candidate that starts. On Ubuntu, `chromium-browser` can be a stub that does not.
first_that_runs() {
  local candidate
  for candidate in "$@"; do
    if has_version "$candidate" 100; then
      command -v "$candidate"
      return
    fi
  done
  return 1
}

find_chromium() {
  first_that_runs google-chrome google-chrome-stable chromium chromium-browser \
    {,"${HOME:-}"}/Applications/{'Google Chrome.app/Contents/MacOS/Google Chrome',Chromium.app/Contents/MacOS/Chromium} \
    "$(node --print 'require("@playwright/test").chromium.executablePath()')"
}

find_firefox() {
  first_that_runs firefox firefox-esr {,"${HOME:-}"}/Applications/Firefox.app/Contents/MacOS/firefox
}

from_apt() {
  [ "$(id -u)" = 0 ] && has apt-get || return 1
  say "Installing $* with apt"
  within 300 apt-get update -qq &&
    within 1200 env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
      -o DPkg::Lock::Timeout=300 "$@"
}

need_chromium() {
  if [ -n "${CHROMIUM:-}" ]; then
    CHROMIUM=$(first_that_runs "$CHROMIUM") || fail "CHROMIUM does not name a browser that starts"
  elif ! CHROMIUM=$(find_chromium) && ! { from_apt chromium && CHROMIUM=$(find_chromium); }; then
    say "Installing Playwright's Chromium into .tools/playwright"
    within 900 npx playwright install --no-shell chromium || true
    CHROMIUM=$(find_chromium) || fail "cannot install Chromium. Install it or Chrome, or set CHROMIUM to its path."
  fi
  export CHROMIUM
}

need_firefox() {
  if [ -n "${FIREFOX:-}" ]; then
    FIREFOX=$(first_that_runs "$FIREFOX") || fail "FIREFOX does not name a browser that starts"
  elif ! FIREFOX=$(find_firefox) && ! { from_apt firefox-esr && FIREFOX=$(find_firefox); }; then
    from_conda firefox firefox
    FIREFOX=$(find_firefox) || fail "Firefox does not start. Install it, or set FIREFOX to its path."
  fi
  export FIREFOX
}

need_browsers() {
  export PLAYWRIGHT_BROWSERS_PATH=${PLAYWRIGHT_BROWSERS_PATH:-$TOOLS/playwright}
  need_node
  need_npm_packages test
  need_chromium
  need_firefox
}
