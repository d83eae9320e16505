# shellcheck shell=sh
# Read by mvn and mvnw. Notes whether the command line asks for tests; the outcomes are in Surefire's own reports.
if [ -n "${RIVUMI_TEST_EVENTS:-}" ]; then
  rivumi_tests=
  for rivumi_word in "$@"; do
    case $rivumi_word in
      -DskipTests | -DskipTests=true | -Dmaven.test.skip | -Dmaven.test.skip=true | -Dmaven.test.skip.exec*)
        rivumi_tests=
        break
        ;;
      test | package | integration-test | verify | install | deploy | surefire:test | failsafe:integration-test)
        rivumi_tests=yes
        ;;
    esac
  done
  # What a runner starts belongs to its tests, and is not reported.
  if [ -n "$rivumi_tests" ]; then
    printf 'start\tMaven\n' >>"$RIVUMI_TEST_EVENTS"
    unset RIVUMI_TEST_EVENTS
  fi
fi
