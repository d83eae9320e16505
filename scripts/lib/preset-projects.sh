# shellcheck shell=bash
# For the tests of the Maven and Gradle presets. Source common.sh, and call need_build_tools and fill_maven_repository first.

# Makes two projects of the Maven sample, with real wrappers, and exports their folder as RIVUMI_TEST_PRESET_PROJECTS.
# shellcheck disable=SC2154 # root and cache come from common.sh
make_preset_projects() {
  local overlays=$root/integration-tests/src/test/projects folder=$cache/projects/presets stamp tool
  export RIVUMI_TEST_PRESET_PROJECTS=$folder
  stamp=$({ find "$overlays" "$root/examples/projects/maven" "${BASH_SOURCE[0]}" -type f -print0 | sort -z | xargs -0 cat; } | cksum)
  [[ $(cat "$RIVUMI_TEST_MAVEN_REPOSITORY/presets" 2>/dev/null) == "$stamp" && -d $folder ]] && return 0
  say "making the presets' projects in $folder"
  rm -rf "$folder"
  for tool in maven gradle; do
    mkdir -p "$folder/$tool"
    cp -r "$root/examples/projects/maven/." "$overlays/$tool/." "$folder/$tool"
  done
  add_maven_wrappers "$folder"
  add_gradle_wrapper "$folder"
  echo "$stamp" >"$RIVUMI_TEST_MAVEN_REPOSITORY/presets"
}

fill_with() { maven --quiet "-Dmaven.repo.local=$RIVUMI_TEST_MAVEN_REPOSITORY" "$@" >&2; }

add_maven_wrappers() (
  cd "$1/maven" || return
  fill_with test -DskipTests
  fill_with -N dependency:get -Dtransitive=false -Dartifact=org.apache.maven:apache-maven:3.9.12:zip:bin
  fill_with -N dependency:get -Dtransitive=false -Dartifact=org.apache.maven.wrapper:maven-wrapper:3.3.4
  rm -rf ./*/target target
  cp -r . ../maven-with-jar
  fill_with -N org.apache.maven.plugins:maven-wrapper-plugin:3.3.4:wrapper -Dmaven=3.9.12 -Dtype=only-script
  cd ../maven-with-jar || return
  fill_with -N org.apache.maven.plugins:maven-wrapper-plugin:3.3.4:wrapper -Dmaven=3.9.12 -Dtype=bin
  sed -i 's|Url=.*/org/apache/maven/|Url=https://repo.example.com/org/apache/maven/|' "$1"/maven*/.mvn/wrapper/*.properties
)

add_gradle_wrapper() (
  mkdir "$1/wrapper" "$1/distributions"
  cd "$1/wrapper" || return
  touch settings.gradle
  "$GRADLE_HOME/bin/gradle" --no-daemon --quiet --offline --gradle-user-home home wrapper --no-validate-url \
    --gradle-distribution-url https://downloads.example.com/gradle-bin.zip >&2
  cp -r gradlew gradle ../gradle
  jar --create --no-compress --no-manifest --file ../distributions/gradle-bin.zip -C "${GRADLE_HOME%/*}" "${GRADLE_HOME##*/}"
)
