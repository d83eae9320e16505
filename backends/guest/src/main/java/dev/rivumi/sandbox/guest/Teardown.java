package dev.rivumi.sandbox.guest;

/** Runs a backend's destroy hook until it has succeeded once. The hook may itself close the sandbox. */
final class Teardown {
    private final Runnable destroy;
    private boolean running;
    private boolean done;

    Teardown(Runnable destroy) {
        this.destroy = destroy;
    }

    /** A sandbox must go even when its owner was interrupted, so the hook does not see the flag. */
    synchronized void run() {
        if (running || done) {
            return;
        }
        running = true;
        boolean interrupted = Thread.interrupted();
        try {
            destroy.run();
            done = true;
        } finally {
            running = false;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
