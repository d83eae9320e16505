/* Prints "name errno" for calls that the filter denies. The arguments are invalid or harmless, so it can run unconfined. */
#define _GNU_SOURCE
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TRY(name, call) printf("%s %d\n", name, (call) < 0 ? errno : 0)

int main(void) {
    struct rlimit limit;
    TRY("ptrace", syscall(SYS_ptrace, 2, 0x7ffffff0, 0, 0));
    TRY("process_vm_readv", syscall(SYS_process_vm_readv, getpid(), 0, 0, 0, 0, 0));
    TRY("pidfd_getfd", syscall(438, -1, 0, 0));
    TRY("io_uring", syscall(426, -1, 0, 0, 0, 0, 0));
    TRY("keyctl", syscall(SYS_keyctl, -1, 0, 0, 0, 0));
    TRY("mount", syscall(SYS_mount, 1, 1, 1, 0, 0));
    TRY("chroot", syscall(SYS_chroot, 1));
    TRY("setns", syscall(SYS_setns, -1, 0));
    TRY("clone3", syscall(435, 0, 0));
    TRY("clone_user", syscall(SYS_clone, CLONE_NEWUSER | CLONE_FS, 0, 0, 0, 0));
    TRY("unshare_user", syscall(SYS_unshare, CLONE_NEWUSER | 1));
    TRY("prlimit_other", syscall(SYS_prlimit64, getpid(), RLIMIT_CPU, 0, &limit));
    TRY("tiocsti", syscall(SYS_ioctl, -1, 0x5412, 0));
    TRY("tiocsti_high_bits", syscall(SYS_ioctl, -1, 0x100005412L, 0));
    TRY("packet_socket", socket(AF_PACKET, -1, 0));
    TRY("generic_netlink", socket(AF_NETLINK, -1, 16));
    TRY("ip_socket", socket(AF_INET, SOCK_STREAM, 0));
    TRY("unix_socket", socket(AF_UNIX, SOCK_STREAM, 0));
    TRY("prlimit_self", syscall(SYS_prlimit64, 0, RLIMIT_CPU, 0, &limit));
    return 0;
}
