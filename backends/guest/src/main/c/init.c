/*
 * A virtual machine's first process. It builds the sandbox, starts the supervisor in it, and resets the machine when
 * that ends. Any failure is printed on the console and ends the machine. Its words, from the kernel's command line:
 *
 *   serial|vsock MEMORY_BYTES DISK_BYTES PROCESSES CPU_MICROSECONDS_IN_100_MS
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "commands/usage.h"
#include "modes.h"
#include "options.h"

#define CGROUP "/sys/fs/cgroup/sandbox"
#define GUEST "/run/rivumi-guest"

enum { USER = 1000, VSOCK_PORT = 1024, SECRETS_BYTES = 4 << 20, OPEN_FILES = 1 << 20, POLL_MS = 2, DEVICE_MS = 60000 };
enum { PLAIN = MS_NOSUID | MS_NODEV };

static long must_on(long result, const char *action, const char *path) {
    if (result < 0) fail(EXIT_GUEST_FAILED, "cannot %s %s: %s", action, path, strerror(errno));
    return result;
}

static void mount_new(const char *type, const char *target, unsigned long flags, const char *settings) {
    mkdir(target, 0755);
    must_on(mount(type, target, type, flags, settings), "mount", target);
}

static void set(const char *path, const char *value) {
    must_on(write_text(path, value), "write", path);
}

/* Loads a folder's modules in the order of their names. A kernel with its drivers built in needs no folder. */
static void load_modules(const char *kind) {
    char path[512];
    struct dirent **names;
    snprintf(path, sizeof path, "/modules/%s", kind);
    int count = scandir(path, &names, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (names[i]->d_name[0] == '.') continue;
        snprintf(path, sizeof path, "/modules/%s/%s", kind, names[i]->d_name);
        int module = (int)must_on(open(path, O_RDONLY | O_CLOEXEC), "open", path);
        must_on(syscall(SYS_finit_module, module, "", 0), "load", path);
        close(module);
    }
}

static void enter_root_disk(void) {
    mount_new("devtmpfs", "/dev", MS_NOSUID, NULL);
    mkdir("/disk", 0755);
    must(mount("/dev/vda", "/disk", "ext4", MS_RDONLY | PLAIN, NULL), "mount the root disk");
    must(mount("/dev", "/disk/dev", NULL, MS_MOVE, NULL), "move /dev");
    must(chdir("/disk") || mount(".", "/", NULL, MS_MOVE, NULL) || chroot(".") ? -1 : 0, "enter the root disk");

    mount_new("proc", "/proc", PLAIN | MS_NOEXEC, NULL);
    mount_new("sysfs", "/sys", PLAIN | MS_NOEXEC, NULL);
    mount_new("cgroup2", "/sys/fs/cgroup", PLAIN | MS_NOEXEC, NULL);
    mount_new("devpts", "/dev/pts", MS_NOSUID | MS_NOEXEC, NULL);
    mount_new("tmpfs", "/run", PLAIN, "mode=755");
    static const char *const LINKS[][2] = {{"/proc/self/fd", "/dev/fd"}, {"fd/0", "/dev/stdin"},
                                           {"fd/1", "/dev/stdout"}, {"fd/2", "/dev/stderr"}};
    for (size_t i = 0; i < COUNT(LINKS); i++) must_on(symlink(LINKS[i][0], LINKS[i][1]), "make", LINKS[i][1]);
    set("/proc/sys/kernel/modules_disabled", "1");
}

static void install_guest(int original) {
    int copy = (int)must(open(GUEST, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0555), "create the guest's copy");
    while (must(sendfile(copy, original, NULL, 1 << 20), "copy the guest") > 0) {}
    close(copy);
    close(original);
}

static void mount_writable_folders(int64_t bytes) {
    for (int i = 0; WRITABLE_FOLDERS[i]; i++) {
        bool secret = !strcmp(WRITABLE_FOLDERS[i], "/run/rivumi");
        char settings[128];
        /* The supervisor and the memory limit bound the number of files. */
        snprintf(settings, sizeof settings, "size=%lld,nr_inodes=1g,mode=%s,uid=%d,gid=%d",
                 (long long)(secret ? SECRETS_BYTES : bytes), secret ? "700" : "755", USER, USER);
        mount_new("tmpfs", WRITABLE_FOLDERS[i], PLAIN, settings);
    }
}

static void limit(const char *memory, const char *processes, const char *cpu) {
    set("/sys/fs/cgroup/cgroup.subtree_control", "+memory +pids +cpu");
    must(mkdir(CGROUP, 0755), "create a cgroup");
    set(CGROUP "/memory.max", memory);
    set(CGROUP "/pids.max", processes);
    set(CGROUP "/cpu.max", cpu);
    must(setrlimit(RLIMIT_NOFILE, &(struct rlimit){OPEN_FILES, OPEN_FILES}), "allow more open files");
    must(setrlimit(RLIMIT_NPROC, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}), "leave processes to the cgroup");
}

static void start_loopback(void) {
    int fd = (int)must(socket(AF_INET, SOCK_DGRAM, 0), "open a socket");
    must(ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP}), "start the loopback interface");
    close(fd);
    must(sethostname("sandbox", strlen("sandbox")), "set the host name");
}

/* The port appears a moment after its driver, and reads as closed until the monitor has said that the host is there. */
static int open_serial_port(void) {
    struct pollfd port = {-1, POLLOUT, 0};
    for (int64_t deadline = now_ms() + DEVICE_MS; now_ms() < deadline; poll(NULL, 0, POLL_MS)) {
        /* The number counts virtio devices, of which the disk is the other. */
        if (port.fd < 0) port.fd = open("/dev/vport0p1", O_RDWR | O_CLOEXEC);
        if (port.fd < 0) port.fd = open("/dev/vport1p1", O_RDWR | O_CLOEXEC);
        if (poll(&port, 1, 0) > 0 && port.revents == POLLOUT) return port.fd;
    }
    fail(EXIT_GUEST_FAILED, "the host is not on the virtio-serial port");
}

/* Nothing else runs yet, so the one connection is the host's. */
static int accept_vsock(void) {
    struct {
        uint16_t family, reserved;
        uint32_t port, cid, zero;
    } any = {AF_VSOCK, 0, VSOCK_PORT, UINT32_MAX, 0};
    int listener = (int)must(socket(AF_VSOCK, SOCK_STREAM, 0), "open a vsock socket");
    must(bind(listener, (struct sockaddr *)&any, sizeof any) || listen(listener, 1) ? -1 : 0, "listen on vsock");
    int stream = (int)must(accept4(listener, NULL, NULL, SOCK_CLOEXEC), "accept the host");
    close(listener);
    return stream;
}

/* As the first process of a namespace, the supervisor cannot be signalled by a command and sees no kernel thread. */
static _Noreturn void become_supervisor(int stream) {
    set(CGROUP "/cgroup.procs", "0");
    mount_new("proc", "/proc", PLAIN | MS_NOEXEC, NULL);
    must(dup2(stream, STDIN_FILENO) < 0 ? -1 : dup2(stream, STDOUT_FILENO), "hand over the stream");
    become(USER);
    execve(GUEST, (char *[]){GUEST, "serve", NULL}, (char *[]){NULL});
    fail(EXIT_GUEST_FAILED, "cannot start the supervisor: %s", strerror(errno));
}

int init(const char *guest_path, char **words) {
    if (getpid() != 1 || access("/proc/self", F_OK) == 0) fail(EXIT_GUEST_FAILED, "init is for a new virtual machine");
    for (int i = 0; i < 5; i++) {
        if (!words[i]) fail(EXIT_GUEST_FAILED, "init needs a transport and four limits");
    }
    const char *transport = words[0];
    int guest = (int)must(open(guest_path, O_RDONLY | O_CLOEXEC), "open the guest");
    load_modules("disk");
    load_modules(transport);
    enter_root_disk();
    install_guest(guest);
    mount_writable_folders(number(words[2]));
    limit(words[1], words[3], words[4]);
    start_loopback();
    int stream = strcmp(transport, "vsock") ? open_serial_port() : accept_vsock();

    must(unshare(CLONE_NEWPID), "make a process namespace");
    pid_t supervisor = (pid_t)must(fork(), "fork");
    if (!supervisor) become_supervisor(stream);
    int status;
    must(waitpid(supervisor, &status, 0), "wait for the supervisor");

    /* The stream is still open, so these words are on the console before the host looks there. */
    options.oom_counter = open(CGROUP "/memory.events", O_RDONLY);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL && usage_oom_kills() > 0) {
        dprintf(STDERR_FILENO, "rivumi-guest: the memory limit ended the supervisor\n");
    }
    tcdrain(STDERR_FILENO);
    return (int)must(reboot(RB_AUTOBOOT), "reset the machine");
}
