# shellcheck shell=sh
# What the presets' scripts share.
set -eu
scripts=${0%/*}

die() {
  echo "$*" >&2
  exit 1
}

# in_each_project FUNCTION FILE...: calls the function in each topmost folder that holds one of the files.
in_each_project() {
  work=$1
  shift
  find "$PWD" -type d -exec sh -c 'cd "$0" && for file; do [ -f "$file" ] && exit; done' {} "$@" \; -print -prune |
    sort >"$scripts/projects"
  [ -s "$scripts/projects" ] || die "The project has no $(echo "$*" | sed 's/ / or /g'). Choose another set-up."
  while IFS= read -r project; do
    (
      cd "$project"
      "$work"
    ) </dev/null
  done <"$scripts/projects"
}

# Goes to a copy of the folder, so that nothing which a build makes of the project is kept.
enter_copy() {
  copy=$(mktemp -d)/${PWD##*/}
  cp -R . "$copy"
  cd "$copy"
}
