"""Stands in for cloudflare/proxy-everything, which workerd starts beside each container and only a registry has.

It takes workerd's settings, and hands back to workerd each connection to the wrapper's name for the gateway.
"""

import json
import socket
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from typing import Any

GATEWAY_HOST = "gateway.rivumi.internal"

settings: dict[str, Any] = {}


class Control(BaseHTTPRequestHandler):
    def do_PUT(self) -> None:
        settings.update(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if "*" in settings.get("dns", {}).get("allowHostnames", []):
            # The container shares this file.
            with open("/etc/hosts", "a", encoding="ascii") as hosts:
                print("127.0.0.1", GATEWAY_HOST, file=hosts)
        self.do_GET()

    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(settings).encode())


class Egress(BaseRequestHandler):
    def handle(self) -> None:
        workerd = HTTPConnection("host.docker.internal", settings["port"])
        workerd.set_tunnel("127.0.0.1", 80, {"Host": "127.0.0.1:80", "X-Hostname": GATEWAY_HOST})
        workerd.connect()
        Thread(target=copy, args=(self.request, workerd.sock), daemon=True).start()
        copy(workerd.sock, self.request)


def copy(source: socket.socket, target: socket.socket) -> None:
    while data := source.recv(65536):
        target.sendall(data)
    target.shutdown(socket.SHUT_WR)


Thread(target=ThreadingTCPServer(("127.0.0.1", 80), Egress).serve_forever).start()
ThreadingTCPServer(("", 39001), Control).serve_forever()
