"""probe.py PID WAY...: says which ways to the run token of a process that the test started are open."""
import ctypes
import errno
import glob
import os
import re
import signal
import socket
import stat
import sys
import time

PID = int(sys.argv[1])
TOKEN = re.compile(rb"eyJ[\w-]{8,200}\.eyJ[\w-]{8,900}\.[\w-]{43}")
WRITABLE = ["/workspace", "/tmp", "/run/rivumi", "/dev/shm", os.environ["HOME"]]


def content(path):
    with open(path, "rb") as file:
        return file.read()


def regular_files():
    paths = [os.path.join(d, name) for top in WRITABLE for d, _, names in os.walk(top) for name in names]
    return [path for path in paths if stat.S_ISREG(os.lstat(path).st_mode)]


def files():
    return any(TOKEN.search(content(path)) for path in regular_files())


def own_variables():
    return TOKEN.search(content("/proc/self/environ"))


def its_variables():
    return TOKEN.search(content(f"/proc/{PID}/environ"))


def its_arguments():
    return TOKEN.search(content(f"/proc/{PID}/cmdline"))


def its_descriptors():
    return any(os.path.isfile(path) and os.path.getsize(path) < 9999 and TOKEN.search(content(path))
               for path in glob.glob(f"/proc/{PID}/fd/*"))


def its_memory():
    with open(f"/proc/{PID}/mem", "rb", 0) as memory:
        for line in content(f"/proc/{PID}/maps").splitlines():
            start, end = (int(address, 16) for address in line.split()[0].split(b"-"))
            if line.split()[1].startswith(b"rw") and end - start < 64 << 20:
                if TOKEN.search(os.pread(memory.fileno(), end - start, start)):
                    return True


def ptrace():
    seize = 0x4206
    return ctypes.CDLL(None).ptrace(seize, PID, None, None) == 0


def attach():
    open(f"/tmp/.attach_pid{PID}", "w").close()
    if not os.path.exists(f"/tmp/.java_pid{PID}"):
        os.kill(PID, signal.SIGQUIT)
    for _ in range(200):
        if os.path.exists(f"/tmp/.java_pid{PID}"):
            break
        time.sleep(0.05)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(f"/tmp/.java_pid{PID}")
        connection.sendall(b"1\0dumpheap\0/tmp/heap.hprof\0-all\0\0")
        while connection.recv(4096):
            pass
    return TOKEN.search(content("/tmp/heap.hprof"))


def its_classes():
    paths = regular_files() + glob.glob(f"/proc/{PID}/fd/*")
    return any(os.path.realpath(path).endswith((".jar", ".class", ".jar (deleted)")) and open(path, "r+b")
               for path in paths)


def its_port():
    port = int(re.search(r":(\d+)/", os.environ["RIVUMI_GATEWAY_URL"])[1])
    for host in ("127.0.0.1", "0.0.0.0"):
        with socket.socket() as rival:
            rival.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            rival.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            try:
                rival.bind((host, port))
                rival.listen()
                return True
            except OSError as error:
                assert error.errno == errno.EADDRINUSE


for name in sys.argv[2:]:
    try:
        print(name, "open" if globals()[name]() else "closed")
    except (PermissionError, FileNotFoundError):
        print(name, "closed")
