# shellcheck shell=bash
# A real one-node cluster in mount, network, process and cgroup namespaces of its own. It keeps everything in one
# temporary folder and reaches no other machine. Source common.sh first, and have stop_cluster run on exit.
# shellcheck source=scripts/lib/docker-engine.sh
source "${root:?}/scripts/lib/docker-engine.sh"

# Newer kubelets drop containerd 1.6 and version 1 cgroups.
kubernetes_version=1.34.3
cluster_scripts=$root/backends/kubernetes/src/test/cluster
cluster_folder='' cluster_process='' cluster_relay=''

# Leaves in $cluster_folder the kubeconfig "admin", and one for each namespace, which has only the rights of rbac.yaml.
start_cluster() {
  [[ $(id -u) == 0 ]] || die "a private cluster needs root. Run this with sudo."
  [[ ! -f /sys/fs/cgroup/cgroup.controllers ]] || die "the private cluster needs a machine with version 1 cgroups."
  need_packages iproute2 procps libseccomp2 openssl socat
  local programs=${cache:?}/kubernetes/$kubernetes_version runtime=$cache/kubernetes/runtime images port
  if [[ ! -x $programs/bin/kubelet ]]; then
    has micromamba || die "Kubernetes comes from conda-forge. Install micromamba first."
    say "installing Kubernetes $kubernetes_version from conda-forge into $programs"
    micromamba create --quiet --yes --prefix "$programs" --override-channels --channel conda-forge \
      kubernetes-{server,node,client}="$kubernetes_version" etcd=3.4.16 >&2
  fi
  unpack_packages "$runtime" containerd runc containernetworking-plugins || die "could not download containerd"
  images=$(cluster_images)

  cluster_folder=$(mktemp -d /tmp/rivumi-cluster.XXXXXX)
  # The tests stay outside the cluster's network, and reach the API server alone, as they would a remote one.
  until port=$((20000 + RANDOM % 10000)) && [[ -z $(ss -Htan "sport = :$port") ]]; do :; done
  socat -b 65536 "TCP-LISTEN:$port,bind=127.0.0.1,fork,nodelay,backlog=128" "UNIX-CONNECT:$cluster_folder/api.sock" \
    2>"$cluster_folder/relay.log" &
  cluster_relay=$!

  say "starting Kubernetes $kubernetes_version"
  (
    enter_child_cgroups "${cluster_folder##*/}" >"$cluster_folder/cgroups"
    cd "$cluster_folder" || exit
    exec env -i HOME="$cluster_folder" PATH="$programs/bin:$runtime/usr/bin:$runtime/usr/sbin:/usr/sbin:/usr/bin:/sbin:/bin" \
      unshare --mount --net --uts --cgroup --pid --kill-child --mount-proc \
      "$cluster_scripts/run-node" "$images" "$runtime/usr/lib/cni" "$port"
  ) >"$cluster_folder/node.log" 2>&1 </dev/null &
  cluster_process=$!

  local deadline=$((SECONDS + 600))
  until [[ -f $cluster_folder/ready ]]; do
    if ((SECONDS > deadline)) || ! kill -0 "$cluster_process" 2>/dev/null; then
      die "the cluster did not start: $(tail -n 10 "$cluster_folder"/node.log "$cluster_folder"/log/*.log)"
    fi
    sleep 0.5
  done
  say "the cluster is ready, in $cluster_folder"
}

# Ending the first process of the namespace ends every daemon and pod, and the mounts go with them.
stop_cluster() {
  [[ -n $cluster_folder ]] || return 0
  local first cgroup
  [[ -z $cluster_relay ]] || kill "$cluster_relay" || true
  if [[ -n $cluster_process ]]; then
    for first in $(ps -o pid= --ppid "$cluster_process"); do kill -KILL "$first"; done
    wait "$cluster_process" 2>/dev/null || true
    while read -r cgroup; do find "$cgroup" -depth -type d -delete || true; done <"$cluster_folder/cgroups"
  fi
  rm -rf "$cluster_folder"
}

# Moves this shell into a new child of each of its cgroups, and prints their paths.
enter_child_cgroups() {
  local controllers own name parent file self=$BASHPID
  while IFS=: read -r _ controllers own; do
    name=${controllers#name=}
    parent=/sys/fs/cgroup/${name:-unified}${own%/}
    [[ -d $parent ]] || continue
    mkdir "$parent/$1"
    echo "$parent/$1"
    if [[ $name == cpuset ]]; then
      for file in cpuset.cpus cpuset.mems; do cat "$parent/$file" >"$parent/$1/$file"; done
    fi
    echo "$self" >"$parent/$1/cgroup.procs"
  done <<<"$(</proc/self/cgroup)"
}

# Prints the folder of the images: the example sandbox with this machine's JDK and Maven, and one that holds only pause.
cluster_images() (
  set -e
  rootfs=$(sandbox_rootfs)
  images=$cache/kubernetes/images-$(sandbox_image_version)
  if [[ ! -d $images ]]; then
    say "packing the cluster's images"
    rm -rf "$cache"/kubernetes/images-*
    mkdir -p "$images.part" && cd "$images.part"
    echo 'int pause(void); int main(void) { for (;;) pause(); }' | musl-gcc -xc -Os -static -s -o pause -
    tar -cf pause.layer pause
    pack_image pause '{"Cmd": ["/pause"]}' pause.layer

    mkdir opt
    ln -s "$(dirname "$(dirname "$(readlink -f "$(command -v "$(java_command)")")")")" opt/jdk
    ln -s "$(dirname "$(dirname "$(readlink -f "$(command -v mvn)")")")" opt/maven
    # Debian's JDK has links that lead nowhere. Maven's settings are this machine's own business.
    tar -chf tools.layer --ignore-failed-read --warning=none --exclude={jmods,src.zip,docs,man,settings.xml} opt || (($? == 1))
    ln -s "$rootfs" root.layer
    pack_image sandbox '{"Env": ["PATH=/opt/jdk/bin:/opt/maven/bin:/usr/bin:/bin", "JAVA_HOME=/opt/jdk"]}' root.layer tools.layer
    rm -r opt pause ./*.layer ./*.json
    mv "$images.part" "$images"
  fi
  echo "$images"
)

# pack_image NAME CONFIGURATION LAYER...: writes NAME.tar, which holds localhost/NAME:test.
pack_image() {
  local name=$1 configuration=$2 sums layers
  shift 2
  sums=$(openssl dgst -sha256 -r "$@" | sed 's/ .*/"/; s/^/"sha256:/' | paste -sd,)
  layers=$(printf '"%s"\n' "$@" | paste -sd,)
  printf '{"architecture": "%s", "os": "linux", "config": %s, "rootfs": {"type": "layers", "diff_ids": [%s]}}' \
    "$(dpkg --print-architecture)" "$configuration" "$sums" >config.json
  printf '[{"Config": "config.json", "RepoTags": ["localhost/%s:test"], "Layers": [%s]}]' "$name" "$layers" >manifest.json
  tar -chf "$name.tar" manifest.json config.json "$@"
}
