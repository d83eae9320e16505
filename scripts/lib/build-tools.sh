# shellcheck shell=bash
# Gets Maven, npm and Gradle for suites that run them in a sandbox. Source common.sh first.

# A sandbox sees the host's /usr, and nothing that is installed in a home folder.
in_sandbox() { PATH=/usr/local/bin:/usr/bin:/bin has "$1"; }

# Exports GRADLE_HOME, for tests to mount.
need_build_tools() {
  in_sandbox mvn || need_packages maven
  in_sandbox npm || need_packages npm
  need_gradle
}

# shellcheck disable=SC2154 # cache comes from common.sh
need_gradle() {
  # Debian's Gradle is too old for the generated init scripts.
  if [[ -z ${GRADLE_HOME:-} ]]; then
    local gradle=$cache/projects/gradle
    if [[ ! -x $gradle/bin/gradle ]]; then
      has micromamba || die "this suite needs Gradle 6.8 or newer. Set GRADLE_HOME, or install micromamba to have it fetched."
      say "installing Gradle from conda-forge into $gradle"
      micromamba create --yes --quiet --no-deps --prefix "$gradle" --override-channels --channel conda-forge 'gradle>=9,<10' >&2
    fi
    GRADLE_HOME=$(dirname "$(dirname "$(readlink -f "$gradle/bin/gradle")")")
  fi
  export GRADLE_HOME
}
