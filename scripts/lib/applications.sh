# shellcheck shell=bash
# Turns the table of docs/applications.md into projects that Maven and Gradle can both build. Source common.sh first.

# Prints each row as PLATFORMS|BEFORE|AFTER|REFUSAL, with the code of each cell.
# shellcheck disable=SC2016,SC2154 # the backticks are Markdown's; root comes from common.sh
table_rows() {
  sed -nE '/^## What is tested/,$ s/^\|(.*`.*) \|$/\1/p' "$root/docs/applications.md" |
    sed -E 's/\| works$/|/; s/\| refused: /|/; s/`,?//g; s/^ //; s/ *\| */|/g'
}

# Adds the group to ARTIFACT[:VERSION].
coordinates() {
  case $1 in
    jackson-bom*) echo "com.fasterxml.jackson:$1" ;;
    jackson-datatype-*) echo "com.fasterxml.jackson.datatype:$1" ;;
    jackson-*) echo "com.fasterxml.jackson.core:$1" ;;
    jetty-*) echo "org.eclipse.jetty:$1" ;;
    junit-bom*) echo "org.junit:$1" ;;
    junit-jupiter) echo "org.junit.jupiter:$1" ;;
    junit-platform-*) echo "org.junit.platform:$1" ;;
    okhttp*) echo "com.squareup.okhttp3:$1" ;;
    okio*) echo "com.squareup.okio:$1" ;;
    quarkus-*) echo "io.quarkus:$1" ;;
    rivumi-*) echo "dev.rivumi:$1" ;;
    spring-boot-*) echo "org.springframework.boot:$1" ;;
    *) die "the group of $1 is unknown. Add it to scripts/lib/applications.sh." ;;
  esac
}

# maven_dependencies MORE_XML ARTIFACT...
maven_dependencies() {
  local more=$1 each group artifact version
  shift
  echo '<dependencies>'
  for each; do
    IFS=: read -r group artifact version <<<"$(coordinates "$each")"
    echo "<dependency><groupId>$group</groupId><artifactId>$artifact</artifactId>"
    echo "${version:+<version>$version</version>}$more</dependency>"
  done
  echo '</dependencies>'
}

# write_builds FOLDER PLATFORMS DEPENDENCIES: each list is one word, with spaces in it.
write_builds() {
  local folder=$1 platforms dependencies each
  read -ra platforms <<<"$2"
  read -ra dependencies <<<"$3"
  cat >"$folder/pom.xml" <<POM
<project>
<modelVersion>4.0.0</modelVersion>
<parent><groupId>com.example</groupId><artifactId>applications</artifactId><version>1</version></parent>
<artifactId>$folder</artifactId>
<dependencyManagement>
$(maven_dependencies '<type>pom</type><scope>import</scope>' "${platforms[@]}")
</dependencyManagement>
$(maven_dependencies '' "${dependencies[@]}")
</project>
POM
  sed -i "s|<!-- rows -->|<module>$folder</module>&|" pom.xml
  {
    # Enforced, as Spring's and Quarkus's plugins do it. Otherwise Gradle would take Rivumi's newer versions.
    for each in "${platforms[@]}"; do echo "dependencies { implementation enforcedPlatform('$(coordinates "$each")') }"; done
    for each in "${dependencies[@]}"; do echo "dependencies { implementation '$(coordinates "$each")' }"; done
  } >"$folder/build.gradle"
}
