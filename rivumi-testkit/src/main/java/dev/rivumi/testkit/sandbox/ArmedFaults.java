package dev.rivumi.testkit.sandbox;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.util.EnumMap;
import java.util.Map;

/** The faults that are armed, and the calls that hang on them. Thread-safe. */
final class ArmedFaults {
    private final Map<ProviderFault, Long> remaining = new EnumMap<>(ProviderFault.class);
    private long healings;

    synchronized void arm(ProviderFault fault, long times) {
        remaining.put(fault, times);
    }

    synchronized void heal() {
        remaining.clear();
        healings++;
        notifyAll();
    }

    synchronized boolean isArmed(ProviderFault fault) {
        return remaining.getOrDefault(fault, 0L) > 0;
    }

    void failIf(ProviderFault fault, Kind kind) {
        if (strikes(fault)) {
            throw new SandboxException(kind, "The fake provider failed as it was told to: " + fault + ".");
        }
    }

    synchronized void hangIf(ProviderFault fault) {
        if (strikes(fault)) {
            try {
                for (long before = healings; healings == before; ) {
                    wait();
                }
            } catch (InterruptedException e) {
                throw SandboxThreads.interrupted();
            }
        }
    }

    private synchronized boolean strikes(ProviderFault fault) {
        boolean armed = isArmed(fault);
        if (armed) {
            remaining.merge(fault, -1L, Long::sum);
        }
        return armed;
    }
}
