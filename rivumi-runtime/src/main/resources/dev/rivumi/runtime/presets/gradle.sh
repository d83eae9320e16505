# shellcheck shell=sh disable=SC1091,SC2034,SC2154 # It shares variables with the scripts that it sources.
# Fills ~/.gradle by resolving every configuration of a copy of the project.
. "${0%/*}/projects.sh"
. "$scripts/wrapper.sh"
export GRADLE_USER_HOME="${GRADLE_USER_HOME:-$HOME/.gradle}"
tool=gradle wrapper=./gradlew properties=gradle/wrapper/gradle-wrapper.properties user_home=$GRADLE_USER_HOME

installed_home() { dirname "$(dirname "$(readlink -f "$(command -v gradle)")")"; }

set_up() {
  choose_launcher
  enter_copy
  launch --no-daemon --quiet --no-build-cache --no-configuration-cache --no-configure-on-demand \
    --init-script "$scripts/resolve.gradle" :rivumiResolve
}

in_each_project set_up settings.gradle settings.gradle.kts build.gradle build.gradle.kts
rm -rf "$GRADLE_USER_HOME/daemon" "$GRADLE_USER_HOME/.tmp"
