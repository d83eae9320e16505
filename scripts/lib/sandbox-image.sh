# shellcheck shell=bash
# The sandbox image of examples/image. Source common.sh first.

# Prints a name for the recipe's content, so that an image built from an older recipe is never picked.
sandbox_image_version() {
  local digest=(sha256sum)
  has sha256sum || digest=(shasum -a 256)
  (cd "${root:?}/examples/image" && cat Dockerfile add-user packages.txt "$root/scripts/lib/sandbox-image.sh") |
    "${digest[@]}" | cut -c1-12
}

# Prints the path of the image's root file system, a tar. The first call builds it from this machine's Debian or Ubuntu
# packages, with no engine and no registry.
sandbox_rootfs() (
  local tar
  tar=${cache:?}/images/sandbox-$(uname -m)-$(sandbox_image_version).tar
  mkdir -p "$cache/images"
  exec 9>"$cache/images/lock"
  flock -w 1800 9 || die "another build of the sandbox image holds $cache/images/lock"
  if [[ ! -f $tar ]]; then
    has mmdebstrap || need_packages mmdebstrap
    say "building the sandbox image from packages; this takes about a minute, once"
    bootstrap_rootfs >"$tar.part" 9>&- || die "could not build the sandbox image; mmdebstrap's errors are above"
    mv "$tar.part" "$tar"
  fi
  echo "$tar"
)

bootstrap_rootfs() {
  local recipe=$root/examples/image NAME VERSION_CODENAME
  eval "$(grep -E '^(NAME|VERSION_CODENAME)=' /etc/os-release)"
  # shellcheck disable=SC2016 # apt and mmdebstrap expand these
  distribution_sources "${NAME%% *}" |
    as_root unshare --mount mmdebstrap --quiet --mode=root --variant=essential --format=tar \
      --include="$(paste -sd, "$recipe/packages.txt")" \
      --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/locale/*' \
      --customize-hook="upload $(printf %q "$recipe/add-user") /tmp/add-user" \
      --customize-hook='chroot "$1" sh /tmp/add-user' \
      --customize-hook='truncate --size=0 "$1/etc/apt/sources.list" "$1/etc/hostname" "$1/etc/resolv.conf"' \
      "$VERSION_CODENAME" - -
}

# Prints the lines of this machine's apt sources that are the named distribution's own.
distribution_sources() {
  # shellcheck disable=SC2016 # apt expands these
  local list=(apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' "Origin: $1")
  [[ -n $("${list[@]}") ]] || as_root apt-get -qq update >&2 </dev/null
  "${list[@]}" | sort -u
}
