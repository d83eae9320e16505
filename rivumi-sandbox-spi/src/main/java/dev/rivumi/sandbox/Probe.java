package dev.rivumi.sandbox;

import dev.rivumi.sandbox.internal.SandboxTexts;
import java.util.Objects;
import java.util.Set;

/** Whether a backend works on this machine: what it enforces if so, and why not otherwise. Immutable. */
public final class Probe {
    private final boolean usable;
    private final Set<Protection> protections;
    private final String reason;
    private final String remedy;

    private Probe(boolean usable, Set<Protection> protections, String reason, String remedy) {
        this.usable = usable;
        this.protections = Protection.setOf(protections);
        this.reason = Objects.requireNonNull(reason, "reason");
        this.remedy = Objects.requireNonNull(remedy, "remedy");
    }

    /** Returns the probe of a backend that works, with nothing more to say. */
    public static Probe usable(Set<Protection> protections) {
        return new Probe(true, protections, "", "");
    }

    /** Returns the probe of a backend that works, with the reason that some protection is missing and how to get it. */
    public static Probe usable(Set<Protection> protections, String reason, String remedy) {
        return new Probe(true, protections, reason, remedy);
    }

    /** Returns the probe of a backend that does not work. Both texts are whole sentences. */
    public static Probe unusable(String reason, String remedy) {
        if (reason.isBlank() || remedy.isBlank()) {
            throw new IllegalArgumentException("An unusable backend must give both a reason and a remedy.");
        }
        return new Probe(false, Set.of(), reason, remedy);
    }

    /**
     * Returns the probe of a backend whose trial sandbox failed.
     *
     * @param remedy what to advise, unless the failure was made {@linkplain SandboxException#withRemedy with its own}
     */
    public static Probe failed(RuntimeException failure, String remedy) {
        if (failure instanceof SandboxException known && !known.remedy().isBlank()) {
            return unusable(known.reason(), known.remedy());
        }
        Object cause = failure instanceof SandboxException ? failure.getMessage() : failure;
        return unusable(SandboxTexts.printable("A trial sandbox failed: " + cause), remedy);
    }

    /** Returns whether sandboxes can be created. */
    public boolean isUsable() {
        return usable;
    }

    /** Returns the protections that its sandboxes get here. */
    public Set<Protection> protections() {
        return protections;
    }

    /** Returns what is wrong or missing; empty if nothing is. */
    public String reason() {
        return reason;
    }

    /** Returns what the operator can do about {@link #reason()}; empty if nothing is wrong. */
    public String remedy() {
        return remedy;
    }

    @Override
    public String toString() {
        return ((usable ? "usable with " + protections + " " : "unusable: ") + reason + " " + remedy).strip();
    }
}
