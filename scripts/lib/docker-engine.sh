# shellcheck shell=bash
# A private container engine for the docker suite and benchmark. It has mount, network and process namespaces of its own,
# keeps everything in one temporary folder, and reaches no other machine. Source common.sh first.
# shellcheck source=scripts/lib/sandbox-image.sh
source "${root:?}/scripts/lib/sandbox-image.sh"

# start_engine docker|gvisor|podman [bridge]: starts it, imports $engine_image and exports DOCKER_HOST. It stops when the
# script exits. With "bridge", Docker has its default network, which still leads nowhere beyond the engine's namespace.
start_engine() {
  local tools=${cache:?}/engines/docker rootfs
  [[ $(id -u) == 0 ]] || die "a private engine needs root. Run this with sudo."
  need_packages iproute2 procps libdevmapper1.02.1 libseccomp2
  unpack_packages "$tools" docker.io containerd runc tini docker-registry || die "could not download the engine"
  local path=$tools/usr/sbin:$tools/usr/bin:/usr/sbin:/usr/bin:/sbin:/bin
  case $1 in
    docker) ;;
    gvisor)
      unpack_packages "$cache/engines/gvisor" runsc || die "could not download gVisor"
      path=$cache/engines/gvisor/usr/bin:$path
      ;;
    podman)
      install_podman "$cache/engines/podman"
      path=$cache/engines/podman/bin:$path
      ;;
    *) die "there is no engine '$1'. Choose docker, gvisor or podman." ;;
  esac
  rootfs=$(sandbox_rootfs) || exit 2

  engine_folder=$(mktemp -d /tmp/rivumi-engine.XXXXXX)
  trap stop_engine EXIT
  unset "${!DOCKER_@}"
  export DOCKER_HOST=unix://$engine_folder/engine.sock DOCKER_CONFIG=$engine_folder/client
  env -i PATH="$path" HOME="$engine_folder" unshare --mount --net --pid --fork --mount-proc --kill-child \
    "$root/scripts/lib/run-engine" "$1" "$engine_folder" "${2:-}" >"$engine_folder/log" 2>&1 </dev/null &
  engine_process=$!

  engine_client=$tools/usr/bin/docker
  local deadline=$((SECONDS + 120))
  until [[ -S $engine_folder/engine.sock ]] && "$engine_client" version >/dev/null 2>&1; do
    if ((SECONDS > deadline)) || ! kill -0 "$engine_process" 2>/dev/null; then
      die "the engine did not start: $(tail -n 20 "$engine_folder/log")"
    fi
    sleep 0.2
  done
  engine_image=localhost/rivumi-sandbox:test
  "$engine_client" import - "$engine_image" <"$rootfs" >/dev/null
  say "started a private engine ($1) at $DOCKER_HOST"
}

install_podman() {
  [[ ! -x $1/bin/podman ]] || return 0
  has micromamba || die "Podman comes from conda-forge. Install micromamba first."
  say "installing Podman from conda-forge into $1"
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge podman=5.8.2 >&2
}

# Ending the first process of the namespace ends every other, containers included, and the mounts go with them.
stop_engine() {
  local first
  for first in $(ps -o pid= --ppid "$engine_process"); do kill -KILL "$first"; done
  wait "$engine_process" 2>/dev/null || true
  find /sys/fs/cgroup -depth -type d -path "*/${engine_folder##*/}*" -delete 2>/dev/null || true
  rm -rf "$engine_folder"
}
