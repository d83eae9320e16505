package dev.rivumi.sandbox.internal;

import dev.rivumi.sandbox.SandboxException;
import java.util.concurrent.ThreadFactory;

/** The threads of backends, which never keep a JVM alive, and the answer to an interrupt. */
public final class SandboxThreads {
    private SandboxThreads() {}

    public static ThreadFactory named(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    public static Thread start(String name, Runnable work) {
        Thread thread = named(name).newThread(work);
        thread.start();
        return thread;
    }

    /** Sets the thread's flag again, and returns what an interrupted call throws. */
    public static SandboxException interrupted() {
        Thread.currentThread().interrupt();
        return new SandboxException(SandboxException.Kind.INTERRUPTED, "Interrupted while waiting for the sandbox.");
    }

    public static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw interrupted();
        }
    }
}
