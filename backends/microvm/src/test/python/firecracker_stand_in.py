"""Stands in for Firecracker and its jailer where there is no KVM.

It refuses a configuration that the API description does not allow, boots what it was given on QEMU in
software, and plays the host's side of the vsock device as Firecracker documents it. See also ../c/bridge.c.
"""

import argparse
import json
import os
import re
import shutil
import socket
import struct
import subprocess
import threading
from pathlib import Path
from typing import Any

import jsonschema
import yaml


class Description:
    """Firecracker's Swagger file. Like Firecracker, it allows no unknown field."""

    def __init__(self, file: Path) -> None:
        self.api = yaml.load(file.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        for definition in self.api["definitions"].values():
            if "properties" in definition:
                definition["additionalProperties"] = False

    def check(self, configuration: Any) -> None:
        schema = {"$ref": "#/definitions/FullVmConfiguration", "definitions": self.api["definitions"]}
        jsonschema.Draft4Validator(schema).validate(configuration)


class Machine:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.root = Path("/")
        if options.exec_file:
            self.root = Path(options.chroot_base_dir, Path(options.exec_file).name, options.id, "root")
        self.description = Description(options.description) if options.description.exists() else None
        self.vsock = socket.socket(socket.AF_UNIX)

    def file(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    def start(self, configuration_file: str) -> None:
        given = json.loads(self.file(configuration_file).read_bytes())
        if self.description:
            self.description.check(given)
        size, boot, (drive,) = (given[part] for part in ("machine-config", "boot-source", "drives"))
        if self.file(boot["kernel_image_path"]).open("rb").read(4) != b"\x7fELF":
            raise ValueError("Invalid Elf magic number")
        self.vsock.bind(str(self.file(given["vsock"]["uds_path"])))
        self.vsock.listen()
        initrd = os.memfd_create("initrd")
        os.write(initrd, self.file(boot["initrd_path"]).read_bytes() + self.options.bridge.read_bytes())
        megahertz = re.findall(r"cpu MHz\s*: ([\d.]+)", Path("/proc/cpuinfo").read_text())[0]
        emulated = f" rdinit=/bridge reboot=t mitigations=off tsc_early_khz={float(megahertz) * 1000:.0f} -- "
        ours, theirs = socket.socketpair()
        disk = f"readonly={'on' if drive.get('is_read_only') else 'off'},file={self.file(drive['path_on_host'])}"
        qemu = subprocess.Popen(
            [shutil.which("qemu-system-x86_64") or "qemu-system-x86_64", "-name", self.options.id,
             *"-M microvm,rtc=on -accel tcg -cpu max -nodefaults -no-user-config -display none -nic none".split(),
             "-no-reboot", "-serial", "stdio", "-m", str(size["mem_size_mib"]), "-smp", str(size["vcpu_count"]),
             "-kernel", self.file(boot["kernel_image_path"]), "-initrd", f"/proc/self/fd/{initrd}",
             "-append", boot["boot_args"].replace(" -- ", emulated),
             "-drive", f"if=none,id=root,format=raw,{disk}", "-device", "virtio-blk-device,drive=root",
             "-chardev", f"socket,id=bridge,fd={theirs.fileno()}", "-device", "virtio-serial-device,max_ports=2",
             "-device", "virtserialport,chardev=bridge,nr=1"],
            pass_fds=(initrd, theirs.fileno()))
        threading.Thread(target=lambda: os._exit(qemu.wait())).start()
        self.serve_vsock(ours)

    def serve_vsock(self, bridge: socket.socket) -> None:
        ready = False
        while True:
            with self.vsock.accept()[0] as host:
                request = re.fullmatch(rb"CONNECT (\d+)\n", host.recv(32))
                # Whatever the timing, the first attempt finds no listener.
                if not ready:
                    host.close()
                    ready = bridge.recv(1) == b"R"
                elif request:
                    bridge.sendall(struct.pack("<I", int(request[1])))
                    if bridge.recv(1) == b"Y":
                        # The guest's first bytes may follow the answer at once.
                        host.sendall(b"OK 1073741824\n" + bridge.recv(100))
                        threading.Thread(target=relay, args=(bridge, host)).start()
                        relay(host, bridge)
                        return


def relay(source: socket.socket, target: socket.socket) -> None:
    """There is no half-close: the end of one direction ends both."""
    try:
        while data := source.recv(65536):
            target.sendall(data)
        target.shutdown(socket.SHUT_RDWR)
    except OSError:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name in ("--bridge", "--description"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--id", required=True)
    for name in ("--exec-file", "--uid", "--gid", "--chroot-base-dir"):
        parser.add_argument(name)
    options, rest = parser.parse_known_args()
    if not re.fullmatch(r"[A-Za-z0-9-]{1,64}", options.id):
        parser.error("invalid id")
    if options.exec_file and not (options.uid and options.gid and rest.pop(0) == "--"):
        parser.error("the jailer needs --uid, --gid and '--'")
    if rest[:-1] != ["--no-api", "--config-file"]:
        parser.error(f"unexpected arguments: {rest}")
    try:
        Machine(options).start(rest[-1])
    except (ValueError, KeyError, OSError, jsonschema.ValidationError) as fault:
        raise SystemExit(str(fault).splitlines()[0]) from fault


main()
