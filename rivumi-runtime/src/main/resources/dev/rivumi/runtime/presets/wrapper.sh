# shellcheck shell=sh disable=SC2154 # The script that sources this one sets the variables.
# Gives mvnw or gradlew a distribution in the place where it looks for one, so that it never needs the network.
#   tool        mvn or gradle
#   wrapper     its wrapper's script
#   properties  the wrapper's settings
#   user_home   the folder below which the wrapper keeps distributions

# Fails if the project has no wrapper that can start, as when its jar is ignored by git.
provide_distribution() {
  [ -f "$wrapper" ] && [ -f "$properties" ] || return 1
  downloads=$(mktemp -d)
  while read -r kind name base; do
    [ -z "$(downloaded)" ] || break
    download_from_route "$kind" "$RIVUMI_ROUTES_URL/$name/" "$base" </dev/null || true
  done <"$scripts/routes"
  # It starts as it is if its own URL is on an allowed host.
  trace=$(sh -x "$wrapper" --version 2>&1) && return
  place=$(expected_place) || return 1
  if [ -n "$(downloaded)" ]; then
    mv "$(downloaded)" "$place"
  elif command -v "$tool" >/dev/null; then
    echo "No route or allowed host serves $(distribution_url), so $wrapper will run the installed $tool."
    ln -s "$(installed_home)" "$place"
  else
    die "$wrapper cannot download $(distribution_url), and there is no $tool on the PATH. Add a route for that URL, or mount $tool."
  fi
}

# Sets launcher to the wrapper's script if that works, and otherwise to the installed tool's.
choose_launcher() {
  if provide_distribution; then
    launcher=$wrapper
  else
    launcher=$(command -v "$tool") || die "There is no $tool on the PATH, and no $wrapper that starts. Install or mount $tool."
  fi
}

# A wrapper may have lost its executable bit.
launch() { if [ -x "$launcher" ]; then "$launcher" "$@"; else sh "$launcher" "$@"; fi; }

distribution_url() { sed -n 's/\\//g; s/^distributionUrl *= *//p' "$properties" | tr -d '[:space:]'; }

downloaded() { find "$downloads" -path "*/bin/$tool" | sed "s|/bin/$tool\$||"; }

# The wrapper itself downloads, in a copy whose settings name the route, so that it still checks the pinned checksum.
download_from_route() (
  url=$(distribution_url)
  case $1:$url in
    *:"$3"*) prefix=$3 ;;
    MAVEN:*/org/apache/maven/*) prefix=${url%%/org/apache/maven/*}/ && export MVNW_REPOURL="${2%/}" ;;
    *) return 1 ;;
  esac
  original=$PWD
  enter_copy
  sed 's/\\//g' "$original/$properties" | while IFS= read -r line || [ -n "$line" ]; do
    case $line in
      *Url*"$prefix"*) printf '%s\n' "${line%%"$prefix"*}$2${line#*"$prefix"}" ;;
      *) printf '%s\n' "$line" ;;
    esac
  done >"$properties"
  MAVEN_USER_HOME=$downloads GRADLE_USER_HOME=$downloads sh "$wrapper" --version || true
  # Some wrappers download their own jar first.
  jar=${properties%.properties}.jar
  [ ! -s "$jar" ] || cp "$jar" "$original/$jar"
)

# Each version of a wrapper hashes the URL in its own way, so the start that failed has to tell the folder.
expected_place() {
  archive=$(basename "$(distribution_url)")
  for folder in "$user_home/wrapper/dists/${archive%.zip}"/*/; do
    if [ -d "$folder" ] && [ ! -e "$folder$archive.ok" ] && [ ! -e "${folder}bin" ]; then
      touch "$folder$archive" "$folder$archive.ok"
      echo "$folder$tool"
      return
    fi
  done
  # Maven's wrapper without a jar makes no folder.
  printf '%s\n' "$trace" | sed -n 's/^+* MAVEN_HOME=//p' | tail -n 1 | grep /wrapper/dists/
}
