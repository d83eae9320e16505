# shellcheck shell=sh disable=SC1091,SC2034,SC2154 # It shares variables with the scripts that it sources.
# Fills ~/.m2 by building a copy of the project that has one empty class and one empty test in each module.
. "${0%/*}/projects.sh"
. "$scripts/wrapper.sh"
tool=mvn wrapper=./mvnw properties=.mvn/wrapper/maven-wrapper.properties user_home=${MAVEN_USER_HOME:-$HOME/.m2}

maven() { launch --batch-mode "$@"; }

home_in_banner() { sed -n 's/^Maven home: //p'; }

installed_home() { mvn --batch-mode --version | home_in_banner; }

# Without a source file, the compiler fetches no annotation processor and Surefire no provider.
add_sources() {
  find . -name pom.xml | while IFS= read -r pom; do
    mkdir -p "${pom%/*}/src/main/java" "${pom%/*}/src/test/java"
    echo 'class Empty {}' >"${pom%/*}/src/main/java/Empty.java"
    echo 'public class EmptyTest {}' >"${pom%/*}/src/test/java/EmptyTest.java"
  done
}

build_extension() {
  mkdir -p "$1/META-INF/sisu"
  echo PastFailingPlugins >"$1/META-INF/sisu/javax.inject.Named"
  # Maven cannot read the annotations of a class that is newer than itself.
  "${JAVA_HOME:+$JAVA_HOME/bin/}javac" -nowarn -proc:none -source 8 -target 8 -d "$1" \
    -cp "$(maven --version | home_in_banner)/lib/*" "$scripts/PastFailingPlugins.java" >/dev/null 2>&1
}

set_up() {
  choose_launcher
  enter_copy
  add_sources
  extension=$(mktemp -d)
  if build_extension "$extension"; then
    # A module may need a sibling's archive, which the test phase does not make.
    maven --quiet "-Dmaven.ext.class.path=$extension" test >"$extension/log" 2>&1 ||
      maven --quiet "-Dmaven.ext.class.path=$extension" package >/dev/null 2>&1 ||
      die "$(cat "$extension/log")"
  else
    # Maven 4 has other interfaces, and a bare runtime has no compiler.
    maven --quiet --fail-never test
  fi
}

in_each_project set_up pom.xml
