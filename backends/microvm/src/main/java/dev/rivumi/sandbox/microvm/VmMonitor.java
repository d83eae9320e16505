package dev.rivumi.sandbox.microvm;

import java.io.IOException;
import java.nio.channels.SocketChannel;

/** A virtual machine monitor: all that differs between the two backends. Thread-safe. */
interface VmMonitor {
    /** Starts a machine through {@code startup}, and returns the stream to its guest. The caller ends the process. */
    SocketChannel boot(BootPlan boot, VmStartup startup) throws IOException;

    /** Returns what to do about a machine that does not start, as a sentence, if this monitor knows a likely cause. */
    String advice();
}
