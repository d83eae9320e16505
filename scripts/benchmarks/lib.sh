# shellcheck shell=bash
# What each benchmark script sources. It also gives all of scripts/lib/common.sh and local-backend.sh.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lib/common.sh"
# shellcheck source=scripts/lib/local-backend.sh
source "$root/scripts/lib/local-backend.sh"
clear_model_variables

# Builds the benchmarks module and exports its class path. One command builds once, however many benchmarks it runs.
# The build is clean, since Maven trusts timestamps and keeps deleted resources. BENCH_INCREMENTAL=1 is for tuning.
bench_build() {
  [[ ${RIVUMI_BENCH_CLASSPATH:-} == "$root"/* ]] && return 0
  install_guest_toolchain || exit 2
  say "building the benchmarks"
  local goals=(clean package)
  [[ -z ${BENCH_INCREMENTAL:-} ]] || goals=(package)
  (cd "$root" && maven --quiet --projects benchmarks --also-make -Dmaven.test.skip "${goals[@]}" \
    dependency:build-classpath -DincludeScope=runtime -Dmdep.outputFile=target/bench.classpath >&2) ||
    die "the build failed"
  RIVUMI_BENCH_CLASSPATH=$root/benchmarks/target/classes:$(<"$root/benchmarks/target/bench.classpath")
  export RIVUMI_BENCH_CLASSPATH
}

# bench_java [JVM FLAGS] CLASS [ARGS]: runs a main class of the benchmarks module.
bench_java() {
  bench_build
  "$(java_command)" -classpath "$RIVUMI_BENCH_CLASSPATH" "-Drivumi.root=$root" \
    -Dorg.slf4j.simpleLogger.defaultLogLevel=warn "$@"
}

jdk_sources() { find -L "${JAVA_HOME:-/usr/lib/jvm}" /usr/lib/jvm -maxdepth 3 -name src.zip -type f -print -quit; }

# copy_jdk_sources COUNT FOLDER [FIND TESTS]: copies the first of the JDK's source files that pass the tests.
copy_jdk_sources() {
  local count=$1 folder=$2
  shift 2
  [[ -n $(jdk_sources) ]] || need_packages openjdk-17-source
  need_packages unzip
  mkdir -p "$folder"
  unzip -q "$(jdk_sources)" -d "$folder.all"
  (cd "$folder.all" && find . -name '*.java' "$@" | LC_ALL=C sort | sed -n "1,${count}p" | xargs cp --parents -t "$folder")
  rm -r "$folder.all"
  say "$(find "$folder" -type f -printf '%s\n' | awk '{ bytes += $1 } END { printf "%d files, %.1f MB", NR, bytes / 1e6 }')"
}
