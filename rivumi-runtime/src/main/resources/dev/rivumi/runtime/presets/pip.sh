# shellcheck shell=sh disable=SC1091,SC2154 # It shares variables with the script that it sources.
. "${0%/*}/projects.sh"

command -v python3 >/dev/null || die "There is no python3 on the PATH. Install or mount Python."
python3 -c 'import pip' 2>/dev/null || die "This Python has no pip. On Debian, install python3-pip."
exec python3 -B "$scripts/install.py"
