/* Every denial is an errno, never a kill: Node, for one, tries io_uring at start and copes with a refusal. */
#include "seccomp.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "options.h"

#if defined(__x86_64__)
#define ARCHITECTURE 0xC000003EU
#elif defined(__aarch64__)
#define ARCHITECTURE 0xC00000B7U
#else
#error "The guest supports x86-64 and arm64."
#endif

enum { LOAD = 0x20, IF_EQUAL = 0x15, IF_AT_LEAST = 0x35, IF_ANY_BIT = 0x45, RETURN = 0x06 };
enum { AT_NUMBER = 0, AT_ARCHITECTURE = 4, AT_ARGUMENTS = 16 };
enum { ALLOW = 0x7FFF0000, DENY = 0x00050000, MODE_FILTER = 2, X32_CALLS = 0x40000000 };
enum { HOLD = 0x7FC00000, SET_FILTER = 1, WITH_LISTENER = 8, IGNORING_SIGNALS = 32 };
enum { SEARCHED_IN_TURN = 7 };
enum { UNHELD = 0x52495655 }; /* In a spare argument. It is no secret: a command that uses it only gets no help. */
enum { TERMINAL_INJECT = 0x5412, TERMINAL_CONSOLE = 0x541C, NEW_TIME_NAMESPACE = 0x80 };
enum {
    NEW_NAMESPACES =
        CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET
};

static uint32_t denied[] = {
    /* Other processes. */
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp, NR_PIDFD_GETFD, NR_PROCESS_MADVISE,
    /* Mounts and namespaces. */
    SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_setns, SYS_open_by_handle_at, NR_OPEN_TREE,
    NR_OPEN_TREE_ATTR, NR_MOVE_MOUNT, NR_FSOPEN, NR_FSCONFIG, NR_FSMOUNT, NR_FSPICK, NR_MOUNT_SETATTR,
    /* io_uring makes calls that no filter sees; the rest are wide doors into the kernel. */
    NR_IO_URING_SETUP, NR_IO_URING_ENTER, NR_IO_URING_REGISTER, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd,
    SYS_fanotify_init,
    /* Keyrings are inherited from the host. */
    SYS_keyctl, SYS_add_key, SYS_request_key,
    /* The machine. */
    SYS_init_module, SYS_finit_module, SYS_delete_module, SYS_kexec_load, SYS_kexec_file_load, SYS_reboot, SYS_swapon,
    SYS_swapoff, SYS_acct, SYS_syslog, SYS_quotactl, NR_QUOTACTL_FD, SYS_settimeofday, SYS_clock_settime,
#ifdef __x86_64__
    SYS_iopl, SYS_ioperm, SYS_modify_ldt, SYS_uselib,
#endif
};

/* The calls that give a file its mode, and which argument that is. */
static const struct {
    uint32_t call, argument;
} SETS_MODE[] = {
    {SYS_fchmod, 1}, {SYS_fchmodat, 2}, {NR_FCHMODAT2, 2}, {SYS_mknodat, 2},
#ifdef __x86_64__
    {SYS_chmod, 1},  {SYS_creat, 1},    {SYS_mknod, 1},
#endif
};

static struct instruction {
    uint16_t code;
    uint8_t skip_if_true, skip_if_false;
    uint32_t value;
} program[256];
static uint16_t length;

struct filter {
    uint16_t length;
    struct instruction *program;
};

static void emit(uint16_t code, uint32_t value, uint8_t skip_if_true, uint8_t skip_if_false) {
    if (length == COUNT(program)) fail(EXIT_GUEST_FAILED, "the seccomp filter is too long");
    program[length++] = (struct instruction){code, skip_if_true, skip_if_false, value};
}

static void answer_if(uint16_t test, uint32_t value, uint32_t answer) {
    emit(test, value, 0, 1);
    emit(RETURN, answer, 0, 0);
}

static void answer_unless(uint16_t test, uint32_t value, uint32_t answer) {
    emit(test, value, 1, 0);
    emit(RETURN, answer, 0, 0);
}

/* Loads the low half alone, because the kernel ignores the high half of these arguments. */
static void load_argument(uint32_t index) {
    emit(LOAD, AT_ARGUMENTS + 8 * index, 0, 0);
}

/* Starts the rules for one argument of one call; end_call gives the answer when none of them applied. */
static uint16_t begin_call(uint32_t call, uint32_t argument) {
    uint16_t start = length;
    emit(IF_EQUAL, call, 0, 0);
    load_argument(argument);
    return start;
}

static void end_call(uint16_t start, uint32_t answer) {
    emit(RETURN, answer, 0, 0);
    program[start].skip_if_false = (uint8_t)(length - start - 1);
}

static void deny_bits(uint32_t call, uint32_t argument, uint32_t bits) {
    uint16_t start = begin_call(call, argument);
    answer_if(IF_ANY_BIT, bits, DENY | EPERM);
    end_call(start, ALLOW);
}

/* Leaves out vsock, which leads to a virtual machine's host, and every rarely audited family. */
static void limit_families(uint32_t call) {
    uint16_t start = begin_call(call, 0);
    answer_if(IF_EQUAL, AF_UNIX, ALLOW);
    if (!options.deny_ip) {
        answer_if(IF_EQUAL, AF_INET, ALLOW);
        answer_if(IF_EQUAL, AF_INET6, ALLOW);
    }
    answer_unless(IF_EQUAL, AF_NETLINK, DENY | EAFNOSUPPORT);
    load_argument(2);
    answer_if(IF_EQUAL, 0, ALLOW); /* Routing, which lists interfaces. */
    end_call(start, DENY | EPROTONOSUPPORT);
}

static void deny_creating_set_id(uint32_t call, uint32_t flags) {
    uint16_t start = begin_call(call, flags);
    answer_unless(IF_ANY_BIT, O_CREAT | (O_TMPFILE & ~O_DIRECTORY), ALLOW);
    load_argument(flags + 1);
    answer_if(IF_ANY_BIT, S_ISUID | S_ISGID, DENY | EPERM);
    end_call(start, ALLOW);
}

/* A set-id program left in a folder of the host would run there with the rights of the folder's owner. */
static void deny_set_id_files(void) {
    for (size_t i = 0; i < COUNT(SETS_MODE); i++) {
        deny_bits(SETS_MODE[i].call, SETS_MODE[i].argument, S_ISUID | S_ISGID);
    }
    deny_creating_set_id(SYS_openat, 2);
#ifdef __x86_64__
    deny_creating_set_id(SYS_open, 1);
#endif
    answer_if(IF_EQUAL, NR_OPENAT2, DENY | ENOSYS);
}

/* Keeps every process open to the memory watch. */
static void expose_memory(void) {
    /* A non-dumpable process would hide its shared memory. Some programs exit if the call fails, so it does nothing. */
    uint16_t start = begin_call(SYS_prctl, 0);
    answer_unless(IF_EQUAL, PR_SET_DUMPABLE, ALLOW);
    load_argument(1);
    answer_if(IF_EQUAL, 0, DENY | 0);
    end_call(start, ALLOW);

    start = begin_call(SYS_kcmp, 2);
    answer_if(IF_EQUAL, COMPARE_MEMORY, ALLOW); /* It only tells whether two processes have the same memory. */
    end_call(start, DENY | EPERM);

    answer_if(IF_EQUAL, NR_MEMFD_SECRET, DENY | ENOSYS);
}

/* A command could otherwise leave the watch no time on a processor. The supervisor is pid 1. */
static void protect_priority(void) {
    static const uint32_t SCHEDULING[] = {SYS_sched_setscheduler, SYS_sched_setattr, SYS_sched_setaffinity};
    for (size_t i = 0; i < COUNT(SCHEDULING); i++) {
        uint16_t start = begin_call(SCHEDULING[i], 0);
        answer_if(IF_EQUAL, 1, DENY | EPERM);
        end_call(start, ALLOW);
    }
    uint16_t start = begin_call(SYS_setpriority, 0);
    answer_if(IF_EQUAL, PRIO_USER, DENY | EPERM);
    load_argument(1);
    answer_if(IF_EQUAL, 1, DENY | EPERM);
    end_call(start, ALLOW);
}

static int compare_calls(const void *left, const void *right) {
    return (int)*(const uint32_t *)left - (int)*(const uint32_t *)right;
}

/* A search by halves, because the kernel runs a new filter once for every call that there is. */
static void deny_among(const uint32_t *sorted, size_t count) {
    if (count <= SEARCHED_IN_TURN) {
        for (size_t i = 0; i < count; i++) emit(IF_EQUAL, sorted[i], (uint8_t)(count - i), 0);
        emit(RETURN, ALLOW, 0, 0);
        emit(RETURN, DENY | EPERM, 0, 0);
        return;
    }
    uint16_t split = length;
    emit(IF_AT_LEAST, sorted[count / 2], 0, 0);
    deny_among(sorted, count / 2);
    program[split].skip_if_true = (uint8_t)(length - split - 1);
    deny_among(sorted + count / 2, count - count / 2);
}

bool seccomp_apply(void) {
    emit(LOAD, AT_ARCHITECTURE, 0, 0);
    answer_unless(IF_EQUAL, ARCHITECTURE, DENY | ENOSYS);
    emit(LOAD, AT_NUMBER, 0, 0);
    answer_if(IF_AT_LEAST, X32_CALLS, DENY | ENOSYS);

    /* Its flags are behind a pointer; C libraries then use clone. */
    answer_if(IF_EQUAL, NR_CLONE3, DENY | ENOSYS);
    deny_bits(SYS_clone, 0, NEW_NAMESPACES);
    deny_bits(SYS_unshare, 0, NEW_NAMESPACES | NEW_TIME_NAMESPACE);

    /* A CPU limit of zero, set on the supervisor or a keeper, would kill it. */
    deny_bits(SYS_prlimit64, 0, ~0U);

    uint16_t start = begin_call(SYS_ioctl, 1);
    answer_if(IF_EQUAL, TERMINAL_INJECT, DENY | EPERM);
    answer_if(IF_EQUAL, TERMINAL_CONSOLE, DENY | EPERM);
    end_call(start, ALLOW);

    limit_families(SYS_socket);
    limit_families(SYS_socketpair);
    if (options.host_workspace) deny_set_id_files();
    if (options.max_memory) {
        expose_memory();
        protect_priority();
    }

    qsort(denied, COUNT(denied), sizeof *denied, compare_calls);
    deny_among(denied, COUNT(denied));

    return prctl(PR_SET_SECCOMP, MODE_FILTER, &(struct filter){length, program}, 0, 0) == 0;
}

/* Other architectures need no thought, since the first filter's refusal of them outranks this one's answer. */
int seccomp_hold_renames(void) {
    length = 0;
    emit(LOAD, AT_NUMBER, 0, 0);
#ifdef __x86_64__
    answer_if(IF_EQUAL, SYS_rename, HOLD);
#endif
    answer_if(IF_EQUAL, SYS_renameat, HOLD);
    answer_unless(IF_EQUAL, SYS_renameat2, ALLOW);
    load_argument(5);
    answer_if(IF_EQUAL, UNHELD, ALLOW);
    emit(RETURN, HOLD, 0, 0);

    struct filter filter = {length, program};
    long listener = syscall(SYS_seccomp, SET_FILTER, WITH_LISTENER | IGNORING_SIGNALS, &filter);
    if (listener < 0) listener = syscall(SYS_seccomp, SET_FILTER, WITH_LISTENER, &filter); /* Before Linux 5.19. */
    return (int)listener;
}

int seccomp_rename_unheld(int from_folder, const char *from, int to_folder, const char *to) {
    return (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, 0, UNHELD);
}
