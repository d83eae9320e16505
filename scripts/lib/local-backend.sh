# shellcheck shell=bash
# Readies this machine for building the guest and for running the local backend. Source common.sh first.

install_guest_toolchain() {
  [[ $(uname -s) != Linux ]] || has musl-gcc || install_packages gcc musl-tools
}

install_local_backend() {
  local packages=(python3-pytest python3-setuptools python3-setuptools-scm)
  has bwrap || packages+=(bubblewrap)
  # A sandbox sees only what is under /usr.
  [[ -x /usr/bin/git ]] || packages+=(git)
  install_packages "${packages[@]}" && offer_apparmor_fix
}

apparmor_blocks_bubblewrap() {
  [[ $(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2>/dev/null) == 1 ]] || return 1
  # Root is exempt from the restriction, but the backend stops being root before it starts bubblewrap.
  local drop=(env)
  [[ $(id -u) != 0 ]] || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  ! "${drop[@]}" bwrap --unshare-user --unshare-net --ro-bind / / true 2>/dev/null
}

# The fix changes a host setting, so it is applied only on a yes typed at a terminal.
offer_apparmor_fix() {
  apparmor_blocks_bubblewrap || return 0
  local profile=/usr/share/apparmor/extra-profiles/bwrap-userns-restrict answer=
  say "AppArmor stops bubblewrap from creating user namespaces. These commands load a profile that allows them:"
  printf '    sudo %s\n' "apt-get install apparmor-profiles" "install -m 644 $profile /etc/apparmor.d/" \
    "apparmor_parser -r /etc/apparmor.d/${profile##*/}" >&2
  say "the profile affects every user and program that runs /usr/bin/bwrap, including Flatpak. Any local user can then create" \
    "user namespaces through bubblewrap, and the programs that it starts are denied all capabilities. It has kept Flatpak" \
    "applications from saving files. README.md says how to undo it."
  [[ -t 0 && -t 2 ]] && read -r -t 300 -p "Run these now? [y/N] " answer
  [[ $answer == [yY]* ]] || return 1
  install_packages apparmor-profiles &&
    as_root install -m 644 "$profile" /etc/apparmor.d/ &&
    as_root apparmor_parser -r "/etc/apparmor.d/${profile##*/}"
}
