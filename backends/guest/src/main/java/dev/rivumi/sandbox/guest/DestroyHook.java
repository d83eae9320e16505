package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.guest.backend.Interrupts;

/** Runs a backend's destroy hook until it has succeeded once. The hook may itself close the sandbox. */
final class DestroyHook {
    private final Runnable destroy;
    private boolean running;
    private boolean done;

    DestroyHook(Runnable destroy) {
        this.destroy = destroy;
    }

    /** A sandbox must go even when its owner was interrupted, so the hook does not see the flag. */
    synchronized void run() {
        if (running || done) {
            return;
        }
        running = true;
        try {
            Interrupts.despite(destroy);
            done = true;
        } finally {
            running = false;
        }
    }
}
