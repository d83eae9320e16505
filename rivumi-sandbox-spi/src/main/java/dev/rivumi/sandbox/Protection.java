package dev.rivumi.sandbox;

import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** Something that a backend enforces on sandboxed code. */
public enum Protection {
    /** It sees no host file or variable that it was not given. */
    FILE_ISOLATION,
    /** It can neither see nor signal the host's processes. */
    PROCESS_ISOLATION,
    /** It reaches nothing outside the sandbox, except through a tunnel. */
    EGRESS_DENIED,
    /** It is not root, in the sandbox or on the host. */
    NON_ROOT,
    /** It cannot gain privileges by executing a program. */
    NO_NEW_PRIVILEGES,
    /** Landlock confines it a second time. */
    LANDLOCK,
    /** A seccomp filter denies it dangerous system calls. */
    SECCOMP,
    /** The memory of all its processes together is capped. */
    MEMORY_LIMIT,
    /** The number of its processes and threads is capped. */
    PROCESS_LIMIT,
    /** Its share of the processors is capped. */
    CPU_LIMIT,
    /** The bytes that it can store are capped. */
    DISK_LIMIT,
    /**
     * A command is killed once the memory of all its processes together is seen to have passed the limit. Without {@link
     * #MEMORY_LIMIT}, which gives this too, it is measured at intervals and so can overshoot.
     */
    MEMORY_WATCH;

    /** Returns the protections that a spec requires unless it says otherwise. */
    public static Set<Protection> requiredByDefault() {
        return setOf(Set.of(FILE_ISOLATION, PROCESS_ISOLATION, EGRESS_DENIED, NON_ROOT, NO_NEW_PRIVILEGES));
    }

    /**
     * Returns the protection with the given {@link #id()}.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Protection fromId(String id) {
        return Arrays.stream(values())
                .filter(protection -> protection.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Unknown protection '" + id + "'. Use one of "
                        + Arrays.stream(values()).map(Protection::id).toList() + "."));
    }

    /** Returns its name in results and settings, such as {@code memory_limit}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Set<Protection> setOf(Set<Protection> protections) {
        Set<Protection> ordered = EnumSet.noneOf(Protection.class);
        ordered.addAll(protections);
        return Collections.unmodifiableSet(ordered);
    }
}
