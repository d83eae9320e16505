# shellcheck shell=bash
# For suites that build examples/projects/maven in a sandbox. Source common.sh first.

# Fills a folder with all that the sample needs, and exports it as RIVUMI_TEST_MAVEN_REPOSITORY for tests to serve.
# shellcheck disable=SC2154 # root and cache come from common.sh
fill_maven_repository() {
  local sample=$root/examples/projects/maven folder=$cache/projects/maven-repository stamp copy status=0
  export RIVUMI_TEST_MAVEN_REPOSITORY=$folder
  stamp=$(cat "$sample/pom.xml" "$sample"/*/pom.xml | cksum)
  [[ $(cat "$folder/filled" 2>/dev/null) == "$stamp" ]] && return 0
  say "fetching the Maven sample's dependencies into $folder"
  copy=$(mktemp -d)
  cp -r "$sample/." "$copy"
  # The sample's one test fails on purpose.
  (cd "$copy" && maven "-Dmaven.repo.local=$folder" -Dmaven.test.failure.ignore test >log 2>&1) || status=$?
  ((status == 0)) || tail -n 40 "$copy/log" >&2
  rm -rf "$copy"
  ((status == 0)) || die "could not fetch them"
  echo "$stamp" >"$folder/filled"
}
