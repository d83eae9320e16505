# shellcheck shell=bash
# The parts of a virtual machine, from Debian's packages. Source common.sh first.
# shellcheck source=scripts/lib/sandbox-image.sh
source "${root:?}/scripts/lib/sandbox-image.sh"

# Prints the folder into which Debian's current cloud kernel is unpacked. Installing it would change how this machine boots.
cloud_kernel() {
  local package
  [[ $(uname -m) == x86_64 ]] || die "the microVM backends need an x86-64 machine."
  apt-cache show linux-image-cloud-amd64 >/dev/null 2>&1 || as_root apt-get -qq update >&2 </dev/null
  package=$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends: linux-image-/ { print $2; exit }')
  [[ -n $package ]] || die "apt knows no linux-image-cloud-amd64. Run this on Debian."
  unpack_packages "${cache:?}/microvm/$package" "$package" || die "could not download $package"
  echo "$cache/microvm/$package"
}

# copy_modules KERNEL FOLDER NAME...: copies modules under names that sort in the order given.
copy_modules() {
  local kernel=$1 folder=$2 name file order=10
  mkdir -p "$folder"
  for name in "${@:3}"; do
    file=$(find "$kernel" -name "$name.ko" -o -name "$name.ko.xz")
    if [[ -n $file ]]; then
      xz --decompress --force --stdout "$file" >"$folder/$order-$name.ko"
      order=$((order + 1))
    elif ! grep -rqF --include=modules.builtin "/$name.ko" "$kernel"; then
      die "the kernel in $kernel has no $name"
    fi
  done
}

# Prints a folder as an initramfs.
archive_folder() (
  cd "$1" && find . -mindepth 1 | LC_ALL=C sort | cpio --quiet --create --format=newc --owner=0:0
)

# Prints the kernel that is inside a bzImage. Firecracker boots only that form, and QEMU boots it sooner.
uncompress_kernel() (
  local image=$1 start length
  field() { od -An -tu"$2" -j "$1" -N "$2" "$image" | tr -d ' '; }
  # The boot protocol's setup_sects, payload_offset and payload_length. The payload's last four bytes are its size.
  start=$((($(field 0x1f1 1) + 1) * 512 + $(field 0x248 4)))
  length=$(($(field 0x24c 4) - 4))
  payload() { dd if="$image" iflag=skip_bytes,count_bytes skip="$start" count="$length" bs=1M status=none; }
  case $(field "$start" 1) in
    2) payload | lz4 -dc ;;
    40) payload | zstd -dc ;;
    253) payload | xz -dc ;;
    *) die "$image is compressed with none of lz4, zstd and xz" ;;
  esac
)
