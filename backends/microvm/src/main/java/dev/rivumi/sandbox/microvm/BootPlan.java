package dev.rivumi.sandbox.microvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;

/**
 * The machine that a monitor is to start.
 *
 * @param marker a random word that must be an argument of the monitor, by which it is found again
 * @param folder a private folder that goes with the machine
 * @param initramfs the image's, with the guest added
 * @param extraArguments the operator's additions to the kernel's command line
 */
record BootPlan(SandboxSpec spec, String marker, Path folder, VmImage image, Path initramfs, String extraArguments) {
    /** Where the guest finds the count of processes that the memory limit has killed. */
    static final String OOM_COUNTER = "/sys/fs/cgroup/sandbox/memory.events";

    private static final long KERNEL_MEBIBYTES = 128;
    private static final int MOST_PROCESSORS = 32;
    private static final long MOST_PROCESSES = 4 << 20;
    private static final long CPU_PERIOD_MICROS = 100_000;

    /** The limit is a cgroup's. The kernel gets room beside it, with a share for its table of pages. */
    long mebibytes() {
        long limit = spec.memoryBytes() >> 20;
        return limit + limit / 32 + KERNEL_MEBIBYTES;
    }

    /** One or an even number, which every monitor takes. The cgroup holds commands to the exact share. */
    int processors() {
        int most = Math.min(MOST_PROCESSORS, Runtime.getRuntime().availableProcessors());
        int wanted = Math.min(most, (int) Math.ceil(spec.cpus()));
        return wanted == 1 ? 1 : wanted + wanted % 2;
    }

    /**
     * Returns the kernel's command line. A panic resets the machine at once, which ends its monitor.
     *
     * @param ofMonitor what this monitor's machine needs
     * @param transport how the guest's init is to reach the host
     */
    String kernelArguments(String ofMonitor, String transport) {
        return String.join(
                " ",
                "console=ttyS0 quiet panic=-1 oops=panic pci=off cryptomgr.notests random.trust_cpu=on",
                // Otherwise an allocation larger than the machine is refused, and not reported as out of memory.
                "sysctl.vm.overcommit_memory=1",
                "rdinit=" + Initramfs.GUEST,
                (ofMonitor + " " + extraArguments).strip(),
                "-- init",
                transport,
                Long.toString(spec.memoryBytes()),
                Long.toString(spec.diskBytes()),
                // The supervisor does not count against the limit.
                Long.toString(Math.min(MOST_PROCESSES, spec.maxProcesses() + 1L)),
                Long.toString(Math.round(spec.cpus() * CPU_PERIOD_MICROS)));
    }

    /** Returns the address of a socket below the machine's folder. */
    static UnixDomainSocketAddress socket(Path file) {
        if (file.toString().getBytes(UTF_8).length > 106) {
            throw SandboxException.unavailable(
                    "The path " + file + " is too long for a socket.", "Name a shorter folder in the 'state' setting.");
        }
        return UnixDomainSocketAddress.of(file);
    }
}
