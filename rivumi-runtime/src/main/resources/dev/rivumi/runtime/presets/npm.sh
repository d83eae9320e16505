# shellcheck shell=sh disable=SC1091,SC2154 # It shares variables with the script that it sources.
. "${0%/*}/projects.sh"

set_up() { node "$scripts/install.cjs"; }

command -v npm >/dev/null || die "There is no npm on the PATH. Install or mount Node.js."
in_each_project set_up package.json
