#!/bin/sh
# Stands first on the PATH, to bring the probe back where a script has replaced NODE_OPTIONS.
folder=${0%/*}
case ${NODE_OPTIONS:-} in
  *"${folder%/*}/probe.cjs"*) ;;
  *) export NODE_OPTIONS="--require=${folder%/*}/probe.cjs ${NODE_OPTIONS:-}" ;;
esac
set -f
IFS=:
for other in $PATH; do
  if [ "$other" != "$folder" ] && [ -f "$other/node" ] && [ -x "$other/node" ]; then exec "$other/node" "$@"; fi
done
echo "node: not found" >&2
exit 127
