# shellcheck shell=bash
# A private PostgreSQL server on loopback. Source common.sh first, and have stop_postgres run on exit.

postgres_folder=

postgres_programs() {
  local initdb
  initdb=$(printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n 1)
  [[ -x $initdb ]] || initdb=$(command -v initdb) || return 1
  dirname "$initdb"
}

# Exports RIVUMI_TEST_JDBC, and RIVUMI_TEST_PG_CTL: a pg_ctl that is set up for this server.
start_postgres() {
  postgres_programs >/dev/null || need_packages postgresql
  local programs password attempt port run=(env)
  programs=$(postgres_programs) || die "PostgreSQL's initdb was not found. Install the server, or put it on the PATH."
  postgres_folder=$(mktemp -d /tmp/rivumi-postgres.XXXXXX)
  password=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "$password" >"$postgres_folder/password"
  if [[ $(id -u) == 0 ]]; then
    # The server refuses to run as root.
    run=(setpriv --reuid=nobody "--regid=$(id -g nobody)" --clear-groups)
    chown -R nobody "$postgres_folder"
  fi
  say "starting $("$programs/postgres" --version)"
  (cd / && "${run[@]}" "$programs/initdb" --pgdata="$postgres_folder/data" --username=rivumi --auth=scram-sha-256 \
    --pwfile="$postgres_folder/password" --encoding=UTF8 --no-locale --no-sync >/dev/null)

  # The script that root runs stays out of the folder that the server's user owns.
  RIVUMI_TEST_PG_CTL=$(mktemp)
  printf '#!/usr/bin/env bash\ncd / && exec %s"$@"\n' "$(printf '%q ' "${run[@]}" "$programs/pg_ctl" --silent --wait \
    --pgdata="$postgres_folder/data" --log="$postgres_folder/log")" >"$RIVUMI_TEST_PG_CTL"
  chmod u+x "$RIVUMI_TEST_PG_CTL"
  for attempt in 1 2 3 4 5; do
    port=$((20000 + (RANDOM + attempt) % 10000))
    if "$RIVUMI_TEST_PG_CTL" start -o "-h 127.0.0.1 -p $port -k $postgres_folder"; then
      export RIVUMI_TEST_PG_CTL
      export RIVUMI_TEST_JDBC="jdbc:postgresql://127.0.0.1:$port/postgres?user=rivumi&password=$password"
      return 0
    fi
  done
  die "PostgreSQL did not start: $(tail -n 5 "$postgres_folder/log")"
}

stop_postgres() {
  [[ -n $postgres_folder ]] || return 0
  if [[ -n ${RIVUMI_TEST_PG_CTL:-} ]]; then
    "$RIVUMI_TEST_PG_CTL" stop --mode=immediate || true
    rm -f "$RIVUMI_TEST_PG_CTL"
  fi
  rm -rf "$postgres_folder"
}
