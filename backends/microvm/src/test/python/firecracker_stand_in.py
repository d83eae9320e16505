"""Stands in for Firecracker and its jailer where there is no KVM.

It serves the API socket, refuses whatever the API description does not allow, boots what it was given on QEMU in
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
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import UnixStreamServer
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

    def check(self, path: str, body: Any) -> None:
        for template, operations in self.api["paths"].items():
            named = re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>\\w+)", template), path)
            if named and "put" in operations:
                schema = next(each["schema"] for each in operations["put"]["parameters"] if each["in"] == "body")
                jsonschema.Draft4Validator({**schema, "definitions": self.api["definitions"]}).validate(body)
                if any(body.get(name) != value for name, value in named.groupdict().items()):
                    raise ValueError("the id in the path is not the id in the body")
                return
        raise ValueError(f"there is no PUT {path}")


class Machine:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.root = Path("/")
        if options.exec_file:
            self.root = Path(options.chroot_base_dir, Path(options.exec_file).name, options.id, "root")
        self.description = Description(options.description) if options.description.exists() else None
        self.given: dict[str, Any] = {}
        self.vsock = socket.socket(socket.AF_UNIX)

    def file(self, path: str) -> Path:
        return self.root / path.lstrip("/")

    def put(self, path: str, body: Any) -> None:
        if self.description:
            self.description.check(path, body)
        if "/actions" in self.given:
            raise ValueError("The requested operation is not supported after starting the microVM.")
        if path == "/boot-source" and self.file(body["kernel_image_path"]).open("rb").read(4) != b"\x7fELF":
            raise ValueError("Invalid Elf magic number")
        if path == "/vsock":
            self.vsock.bind(str(self.file(body["uds_path"])))
            self.vsock.listen()
        self.given[path] = body
        if path == "/actions":
            self.start()

    def start(self) -> None:
        size, boot, drive = (self.given[path] for path in ("/machine-config", "/boot-source", "/drives/root"))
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
        threading.Thread(target=self.serve_vsock, args=(ours,)).start()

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


def serve(machine: Machine, api_socket: str) -> None:
    class Api(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_PUT(self) -> None:
            try:
                machine.put(self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
                self.wfile.write(b"HTTP/1.1 204 \r\nServer: Firecracker API\r\nConnection: keep-alive\r\n\r\n")
            except (ValueError, KeyError, OSError, jsonschema.ValidationError) as fault:
                body = json.dumps({"fault_message": str(fault).splitlines()[0]}).encode()
                self.wfile.write(b"HTTP/1.1 400 \r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))

    UnixStreamServer(str(machine.file(api_socket)), Api).serve_forever()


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
    if len(rest) != 2 or rest[0] != "--api-sock":
        parser.error(f"unexpected arguments: {rest}")
    serve(Machine(options), rest[1])


main()
