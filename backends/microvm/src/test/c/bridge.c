/*
 * The machine's half of the stand-in for Firecracker's vsock device. It starts as the first process and becomes the real
 * init, leaving a child that joins the virtio-serial port to a port of the machine's own vsock loopback.
 *
 * The child sends 'R'. For each four-byte port number that it then reads, it answers 'N' if nothing listens there, or 'Y'
 * and relays from then on.
 */
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_port(void) {
    mkdir("/bridge-dev", 0755);
    mount("dev", "/bridge-dev", "devtmpfs", 0, NULL);
    for (struct pollfd port = {-1, POLLOUT, 0};; usleep(20000)) {
        if (port.fd < 0) port.fd = open("/bridge-dev/vport0p1", O_RDWR);
        if (port.fd < 0) port.fd = open("/bridge-dev/vport1p1", O_RDWR);
        if (poll(&port, 1, 0) > 0 && port.revents == POLLOUT) return port.fd;
    }
}

static int connect_as_told(int port) {
    struct {
        uint16_t family, reserved;
        uint32_t port, cid, zero;
    } local = {AF_VSOCK, 0, 0, 1, 0};
    write(port, "R", 1);
    while (read(port, &local.port, sizeof local.port) == sizeof local.port) {
        int guest = socket(AF_VSOCK, SOCK_STREAM, 0);
        int refused = connect(guest, (struct sockaddr *)&local, sizeof local);
        write(port, refused ? "N" : "Y", 1);
        if (!refused) return guest;
        close(guest);
    }
    _exit(1);
}

static void copy(int from, int to) {
    static char bytes[32768];
    for (ssize_t size; (size = read(from, bytes, sizeof bytes)) > 0;) {
        for (ssize_t done = 0, step; done < size; done += step) {
            if ((step = write(to, bytes + done, size - done)) < 0) return;
        }
    }
}

int main(int count, char **words) {
    if (count < 1 || fork()) return execv(words[0] = "/rivumi-guest", words);
    int port = open_port(), guest = connect_as_told(port);
    if (fork()) {
        copy(port, guest);
    } else {
        copy(guest, port);
    }
    return shutdown(guest, SHUT_RDWR);
}
