/* What the host must find out about a pod before it starts the supervisor there, whatever tools the image has. */
#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "modes.h"
#include "system.h"

/* Prints NUL-terminated records: each interface that is up and not loopback, each variable, and then "end". */
static int survey(void) {
    struct ifaddrs *interfaces;
    must(getifaddrs(&interfaces), "list the network interfaces");
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        if ((each->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP) printf("interface %s%c", each->ifa_name, 0);
    }
    for (char **variable = environ; *variable; variable++) printf("variable %s%c", *variable, 0);
    return printf("end") < 0;
}

static int open_socket(const char *text, const char *port, struct sockaddr_storage *address, socklen_t *size) {
    struct sockaddr_in *four = (struct sockaddr_in *)address;
    struct sockaddr_in6 *six = (struct sockaddr_in6 *)address;
    bool is_six = strchr(text, ':');
    *address = (struct sockaddr_storage){.ss_family = is_six ? AF_INET6 : AF_INET};
    *size = is_six ? sizeof *six : sizeof *four;
    *(is_six ? &six->sin6_port : &four->sin_port) = htons((uint16_t)number(port));
    if (inet_pton(address->ss_family, text, is_six ? (void *)&six->sin6_addr : (void *)&four->sin_addr) != 1) {
        fail(EXIT_GUEST_FAILED, "%s is not an IP address", text);
    }
    return (int)must(socket(address->ss_family, SOCK_STREAM | SOCK_NONBLOCK, 0), "open a socket");
}

static void leave(int signal_number) {
    (void)signal_number;
    _exit(0);
}

/* Accepts connections, and says nothing on them, until the time is up. */
static int answer(int fd, const struct sockaddr *address, socklen_t size, int64_t end) {
    signal(SIGTERM, leave); /* Pid 1 gets only the signals that it handles. */
    must(bind(fd, address, size), "bind the canary's port");
    must(listen(fd, 16), "listen");
    while (now_ms() < end) {
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, ms_until(end)) <= 0) continue;
        int connection = accept(fd, NULL, NULL);
        discard(&connection);
    }
    return 0;
}

/* Prints whether a connection was made in time. A failure of this program prints neither word. */
static int dial(int fd, const struct sockaddr *address, socklen_t size, int64_t end) {
    bool begun = connect(fd, address, size) == 0 || errno == EINPROGRESS;
    struct pollfd wait = {fd, POLLOUT, 0};
    bool reached = begun && must(poll(&wait, 1, ms_until(end)), "wait for a connection") && wait.revents == POLLOUT;
    return printf(reached ? "reached" : "unreached") < 0;
}

int pod(char **words) {
    if (words[0] && !strcmp(words[0], "survey")) return survey();
    bool answers = words[0] && !strcmp(words[0], "answer"), dials = words[0] && !strcmp(words[0], "dial");
    if (!(answers || dials) || !words[1] || !words[2]) {
        fail(EXIT_GUEST_FAILED, "expected survey, or answer or dial with an address, a port and milliseconds");
    }
    struct sockaddr_storage address;
    socklen_t size;
    int fd = open_socket(words[1], words[2], &address, &size);
    return (answers ? answer : dial)(fd, (struct sockaddr *)&address, size, now_ms() + number(words[3]));
}
