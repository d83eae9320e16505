package dev.rivumi.sandbox;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds backends on the class path and the module path. A broken one hides no other, and one that was asked for by name
 * is never replaced by another. Thread-safe.
 */
public final class SandboxProviders {
    /** ServiceLoader only tries to move past a broken entry, so the number of attempts is bounded. */
    private static final int MAX_ENTRIES = 256;

    private SandboxProviders() {}

    /** Opens the named backend with its default settings, failing as {@link #load(String, Map)} does. */
    public static SandboxProvider load(String name) {
        return load(name, Map.of());
    }

    /**
     * Opens the named backend.
     *
     * @throws SandboxException {@code UNAVAILABLE} if it is not installed, is installed twice or cannot be linked
     * @throws IllegalArgumentException if it refuses a setting
     */
    public static SandboxProvider load(String name, Map<String, String> settings) {
        return discover().open(name, settings);
    }

    /** Returns the names of the installed backends, without opening any. */
    public static SortedSet<String> installed() {
        return Collections.unmodifiableSortedSet(
                new TreeSet<>(discover().factories().keySet()));
    }

    /** Probes every installed backend with its default settings. One that cannot be loaded is listed as unusable. */
    public static SortedMap<String, Probe> probeAll() {
        Installed installed = discover();
        SortedMap<String, Probe> probes = new TreeMap<>();
        for (String name : installed.factories().keySet()) {
            try (SandboxProvider provider = installed.open(name, Map.of())) {
                probes.put(name, provider.probe());
            } catch (RuntimeException | LinkageError e) {
                probes.put(name, Probe.unusable(describe(e), "Check the backend's dependencies and settings."));
            }
        }
        for (int i = 0; i < installed.broken().size(); i++) {
            probes.put(
                    "broken-" + (i + 1),
                    Probe.unusable(installed.broken().get(i), "Repair or remove the jar that registers it."));
        }
        return Collections.unmodifiableSortedMap(probes);
    }

    private static Installed discover() {
        Installed installed = new Installed(new TreeMap<>(), new ArrayList<>());
        installed.addFrom(ServiceLoader.load(SandboxProviderFactory.class));
        if (installed.factories().isEmpty()) {
            // Threads of shared pools have a context loader that cannot see the application's jars.
            installed.addFrom(
                    ServiceLoader.load(SandboxProviderFactory.class, SandboxProviders.class.getClassLoader()));
        }
        return installed;
    }

    private static String describe(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure.toString() : failure + " (" + cause + ")";
    }

    private record Installed(SortedMap<String, List<SandboxProviderFactory>> factories, List<String> broken) {
        void addFrom(ServiceLoader<SandboxProviderFactory> loader) {
            Iterator<SandboxProviderFactory> entries = loader.iterator();
            for (int attempt = 0; attempt < MAX_ENTRIES; attempt++) {
                try {
                    if (!entries.hasNext()) {
                        return;
                    }
                    SandboxProviderFactory factory = entries.next();
                    factories
                            .computeIfAbsent(factory.name(), name -> new ArrayList<>())
                            .add(factory);
                } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
                    if (!broken.contains(describe(e))) {
                        broken.add(describe(e));
                    }
                }
            }
        }

        SandboxProvider open(String name, Map<String, String> settings) {
            List<SandboxProviderFactory> named = factories.getOrDefault(name, List.of());
            if (named.isEmpty()) {
                throw new SandboxException(
                        SandboxException.Kind.UNAVAILABLE,
                        "No sandbox backend is named '" + name + "'. Add the dependency that provides it, such as"
                                + " dev.rivumi:rivumi-sandbox-local for 'local'. Installed: " + factories.keySet() + "."
                                + (broken.isEmpty() ? "" : " Could not be loaded: " + broken + "."));
            }
            if (named.size() > 1) {
                throw new SandboxException(
                        SandboxException.Kind.UNAVAILABLE,
                        "Several backends are named '" + name + "': "
                                + named.stream()
                                        .map(f -> f.getClass().getName())
                                        .toList() + ". Remove all but one.");
            }
            try {
                return named.get(0).open(Map.copyOf(settings));
            } catch (LinkageError e) {
                throw new SandboxException(
                        SandboxException.Kind.UNAVAILABLE,
                        "The '" + name + "' backend cannot be linked: " + describe(e) + ". Check its dependencies.",
                        e);
            }
        }
    }
}
