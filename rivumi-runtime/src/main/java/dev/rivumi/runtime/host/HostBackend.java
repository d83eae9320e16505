package dev.rivumi.runtime.host;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Supplier;

/** The provider that a host uses, and whether it is the host's to close. */
public record HostBackend(SandboxProvider provider, boolean owned) implements AutoCloseable {
    private static final String PREFERRED = "local";

    public static Supplier<HostBackend> named(String name, Map<String, String> settings) {
        return () -> new HostBackend(SandboxProviders.load(name, settings), true);
    }

    public static Supplier<HostBackend> borrowed(SandboxProvider provider) {
        return () -> new HostBackend(provider, false);
    }

    /** Chooses by what is installed and never by what works, so that a broken backend is not swapped for another. */
    static HostBackend installed() {
        SortedSet<String> names = SandboxProviders.installed();
        if (names.size() > 1 && !names.contains(PREFERRED)) {
            throw new SandboxException(
                    SandboxException.Kind.UNAVAILABLE,
                    "Several sandbox backends are installed: " + names + ". Name one with backend(name).");
        }
        return named(names.size() == 1 ? names.first() : PREFERRED, Map.of()).get();
    }

    /** Refuses a backend that does not work here, or lacks what an environment requires. */
    void check(Map<String, Set<Protection>> requiredByEnvironment) {
        Probe probe = provider.probe();
        String advice = (probe.reason() + " " + probe.remedy()).strip();
        if (!probe.isUsable()) {
            throw new SandboxException(
                    SandboxException.Kind.UNAVAILABLE,
                    "The " + provider.name() + " backend does not work here. " + advice);
        }
        requiredByEnvironment.forEach((environment, required) -> {
            List<String> missing = required.stream()
                    .filter(protection -> !probe.protections().contains(protection))
                    .map(Protection::id)
                    .toList();
            if (!missing.isEmpty()) {
                throw new SandboxException(
                        SandboxException.Kind.UNSUPPORTED,
                        "The environment '" + environment + "' requires " + String.join(", ", missing) + ", which the "
                                + provider.name() + " backend cannot enforce here. "
                                + (advice.isEmpty() ? "Use another backend, or stop requiring it." : advice));
            }
        });
    }

    @Override
    public void close() {
        if (owned) {
            provider.close();
        }
    }
}
