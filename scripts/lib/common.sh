# shellcheck shell=bash
# What every script needs. Messages go to stderr, because stdout may carry a result.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034 # used by the scripts that source this file
cache=${XDG_CACHE_HOME:-~/.cache}/rivumi

say() { printf 'rivumi: %s\n' "$*" >&2; }

die() {
  say "$*"
  exit 2
}

has() { command -v "$1" >/dev/null 2>&1; }

# Runs a command as root, through sudo if need be. Without a terminal sudo must not wait for a password.
as_root() {
  if [[ $(id -u) == 0 ]]; then
    "$@"
  elif ! has sudo; then
    return 1
  elif [[ -t 2 ]]; then
    sudo "$@"
  else
    sudo -n "$@"
  fi
}

# Installs those of the named Debian packages that are missing. Fails if it cannot.
install_packages() {
  local package missing=()
  if ! has dpkg-query; then
    say "this is not Debian or Ubuntu, so make sure yourself that you have: $*"
    return 0
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]} with apt-get$([[ $(id -u) == 0 ]] || echo ', through sudo')"
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One unreachable repository fails the update, yet the packages may still be had from the others.
  "${apt[@]}" update >&2 </dev/null || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null && return 0
  say "could not install them. As root, run: apt-get update && apt-get install ${missing[*]}"
  return 1
}

need_packages() { install_packages "$@" || exit 2; }

# unpack_packages FOLDER PACKAGE...: for packages whose installation would change the whole machine, as an engine or kernel does.
unpack_packages() (
  local folder=$1
  shift
  [[ ! -d $folder ]] || return 0
  say "downloading $*"
  mkdir -p "${folder%/*}"
  work=$(mktemp -d "$folder.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work" || return
  apt-get -qq download "$@" 2>/dev/null || { apt-get -qq update || true; apt-get -qq download "$@"; } || return
  for package in ./*.deb; do dpkg -x "$package" files || return; done
  mv -T files "$folder" || [[ -d $folder ]]
)

# The java that Maven uses too.
java_command() { echo "${JAVA_HOME:+$JAVA_HOME/bin/}java"; }

maven() {
  has mvn || die "Maven is not on the PATH. Install it (apt-get install maven) and a JDK, 17 or newer."
  # Debian's Maven writes a colour reset even in batch mode, unless Jansi is told not to.
  MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@" </dev/null
}

# Nothing but `scripts/rivumi` may reach a live model.
clear_model_variables() {
  local name
  for name in $(compgen -e); do
    case $name in OPENAI_* | ANTHROPIC_*) unset "$name" ;; esac
  done
}

# at_once COMMAND...: runs shell commands side by side. Their output is printed whole, that of any which failed last.
at_once() {
  local command logs i started=() failed=()
  logs=$(mktemp -d)
  for command; do
    say "started: $command"
    (eval "$command") &>"$logs/${#started[@]}" </dev/null &
    started+=($!)
  done
  for i in "${!started[@]}"; do
    if wait "${started[i]}"; then cat "$logs/$i"; else failed+=("$logs/$i"); fi
  done
  ((${#failed[@]} == 0)) || cat "${failed[@]}"
  rm -r "$logs"
  ((${#failed[@]} == 0))
}

# run_suite TAG MODULE[,MODULE...] [MAVEN ARGUMENTS]: runs the tests that have that JUnit tag, one at a time.
# RIVUMI_INSTALLED=true says that scripts/test has just run. Then nothing is built, so suites can run side by side.
run_suite() {
  local tag=$1 modules=$2 goals=(--also-make test)
  shift 2
  [[ -z ${RIVUMI_INSTALLED:-} ]] || goals=("-DtempDir=surefire-$tag" surefire:test)
  (cd "$root" && maven --projects "$modules" "-Dsuite=$tag" -DforkCount=1 "$@" "${goals[@]}")
}
