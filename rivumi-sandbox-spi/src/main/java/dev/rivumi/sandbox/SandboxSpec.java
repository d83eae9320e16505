package dev.rivumi.sandbox;

import dev.rivumi.sandbox.internal.SandboxTexts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What sandbox to create. Limits apply wherever the backend has them; {@link Builder#require} makes one a condition.
 * Immutable.
 */
public final class SandboxSpec {
    private static final Pattern ID = Pattern.compile("[a-z0-9]([a-z0-9-]{0,46}[a-z0-9])?");
    private static final Pattern LABEL = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?");

    private final String id;
    private final Map<String, String> labels;
    private final @Nullable String image;
    private final List<Mount> mounts;
    private final Set<Path> hidden;
    private final List<Layer> layers;
    private final Map<String, String> variables;
    private final Set<Protection> required;
    private final long memoryBytes;
    private final long diskBytes;
    private final int maxProcesses;
    private final double cpus;
    private final Duration lifetime;

    private SandboxSpec(Builder builder) {
        id = builder.id != null ? builder.id : UUID.randomUUID().toString();
        labels = Map.copyOf(builder.labels);
        image = builder.image;
        mounts = List.copyOf(builder.mounts);
        hidden = Set.copyOf(builder.hidden);
        layers = List.copyOf(builder.layers);
        variables = Map.copyOf(builder.variables);
        required = Protection.setOf(builder.required);
        memoryBytes = builder.memoryBytes;
        diskBytes = builder.diskBytes;
        maxProcesses = builder.maxProcesses;
        cpus = builder.cpus;
        lifetime = builder.lifetime;
    }

    /** Returns a builder with the defaults that its methods state. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns a builder with all of this spec but its id, which names one sandbox only. */
    public Builder toBuilder() {
        Builder builder = new Builder();
        builder.labels.putAll(labels);
        builder.image = image;
        builder.mounts.addAll(mounts);
        builder.hidden.addAll(hidden);
        builder.layers.addAll(layers);
        builder.variables.putAll(variables);
        builder.required.retainAll(required);
        builder.required.addAll(required);
        return builder.memoryBytes(memoryBytes)
                .diskBytes(diskBytes)
                .maxProcesses(maxProcesses)
                .cpus(cpus)
                .lifetime(lifetime);
    }

    /**
     * Refuses this spec unless all that it requires is in force. A provider calls this before it hands a sandbox over.
     *
     * @throws SandboxException {@code UNSUPPORTED}, naming what is missing
     */
    public void checkEnforced(String backend, Set<Protection> inForce) {
        List<String> missing = required.stream()
                .filter(protection -> !inForce.contains(protection))
                .map(Protection::id)
                .toList();
        if (!missing.isEmpty()) {
            throw new SandboxException(
                    SandboxException.Kind.UNSUPPORTED,
                    "The " + backend + " backend cannot enforce " + String.join(", ", missing)
                            + " here. Follow the remedy in its probe, use another backend, or stop requiring it.");
        }
    }

    /** Returns the sandbox's id. */
    public String id() {
        return id;
    }

    /** Returns the labels that {@link SandboxProvider#list} finds it by. */
    public Map<String, String> labels() {
        return labels;
    }

    /** Returns the image, if it is not the provider's own default. */
    public Optional<String> image() {
        return Optional.ofNullable(image);
    }

    /** Returns the extra parts of the host that it sees. */
    public List<Mount> mounts() {
        return mounts;
    }

    /** Returns the absolute paths of the host that it must not see. */
    public Set<Path> hidden() {
        return hidden;
    }

    /** Returns the files that its workspace and home start with. */
    public List<Layer> layers() {
        return layers;
    }

    /** Returns the variables that every command gets besides {@code PATH}, {@code HOME} and a UTF-8 locale. */
    public Map<String, String> variables() {
        return variables;
    }

    /** Returns the protections without which it must not be created. */
    public Set<Protection> required() {
        return required;
    }

    /** Returns the memory limit. */
    public long memoryBytes() {
        return memoryBytes;
    }

    /** Returns the size of each writable folder. */
    public long diskBytes() {
        return diskBytes;
    }

    /** Returns the limit on processes and threads. */
    public int maxProcesses() {
        return maxProcesses;
    }

    /** Returns how many processors' worth of time it may use. */
    public double cpus() {
        return cpus;
    }

    /** Returns how long after its creation it ends by itself. */
    public Duration lifetime() {
        return lifetime;
    }

    @Override
    public String toString() {
        return "SandboxSpec[" + id + "]";
    }

    /** Builds a spec. Each method throws {@link IllegalArgumentException} for a bad value. Not thread-safe. */
    public static final class Builder {
        private final Map<String, String> labels = new HashMap<>();
        private final List<Mount> mounts = new ArrayList<>();
        private final Set<Path> hidden = new HashSet<>();
        private final List<Layer> layers = new ArrayList<>();
        private final Map<String, String> variables = new HashMap<>();
        private final Set<Protection> required = new HashSet<>(Protection.requiredByDefault());
        private @Nullable String id;
        private @Nullable String image;
        private long memoryBytes = 4L << 30;
        private long diskBytes = 2L << 30;
        private int maxProcesses = 512;
        private double cpus = 2;
        private Duration lifetime = Duration.ofHours(24);

        private Builder() {}

        /** Sets the id: up to 48 lower-case letters, digits and inner hyphens. The default is a random one. */
        public Builder id(String id) {
            check(ID.matcher(id).matches(), "An id is up to 48 lower-case letters, digits and inner hyphens.");
            this.id = id;
            return this;
        }

        /** Adds a label. Each part is up to 63 letters, digits and inner {@code . _ -}, which every backend can store. */
        public Builder label(String name, String value) {
            check(
                    LABEL.matcher(name).matches() && LABEL.matcher(value).matches(),
                    "A label's name and value are each up to 63 letters, digits and inner '.', '_' or '-'.");
            labels.put(name, value);
            return this;
        }

        /** Sets the image. A backend that has no images refuses it. */
        public Builder image(String image) {
            check(!SandboxTexts.requireExact(image, "An image").isBlank(), "An image needs a name.");
            this.image = image;
            return this;
        }

        /** Adds a mount. */
        public Builder mount(Mount mount) {
            check(
                    mounts.stream().noneMatch(other -> other.target().equals(mount.target())),
                    "Something is already mounted at " + mount.target() + ". Choose another target.");
            mounts.add(mount);
            return this;
        }

        /**
         * Keeps a file or folder of the host out of sight on a backend that shows the host's own toolchains, also where
         * it lies inside a mount. A mount of the path itself, or of something in it, is still given.
         */
        public Builder hide(Path path) {
            hidden.add(path.toAbsolutePath());
            return this;
        }

        /** Adds a layer, at most one for each folder. Only for a provider that {@link SandboxProvider#canCopyOnWrite}. */
        public Builder layer(Layer layer) {
            check(
                    layers.stream().noneMatch(other -> other.folder().equals(layer.folder())),
                    layer.folder() + " already has a layer. Put all its files in one.");
            layers.add(layer);
            return this;
        }

        /** Adds a variable for every command. Pass secrets in files instead. */
        public Builder variable(String name, String value) {
            SandboxTexts.requireVariable(name, value);
            variables.put(name, value);
            return this;
        }

        /** Requires protections besides {@link Protection#requiredByDefault()}. */
        public Builder require(Protection... protections) {
            required.addAll(List.of(protections));
            return this;
        }

        /** Accepts a sandbox that lacks this protection. It is still applied where the backend has it. */
        public Builder allowWithout(Protection protection) {
            required.remove(protection);
            return this;
        }

        /** Sets the memory limit; 4 GiB by default. Folders held in memory count towards it. */
        public Builder memoryBytes(long memoryBytes) {
            check(memoryBytes >= 16 << 20, "The memory limit must be at least 16 MiB.");
            this.memoryBytes = memoryBytes;
            return this;
        }

        /** Sets the size of each writable folder (workspace, home, {@code /tmp}); 2 GiB by default. */
        public Builder diskBytes(long diskBytes) {
            check(diskBytes >= 1 << 20, "The disk limit must be at least 1 MiB.");
            this.diskBytes = diskBytes;
            return this;
        }

        /** Sets the limit on processes and threads; 512 by default. */
        public Builder maxProcesses(int maxProcesses) {
            check(maxProcesses >= 8, "The process limit must be at least 8.");
            this.maxProcesses = maxProcesses;
            return this;
        }

        /** Sets how many processors' worth of time it may use; 2 by default. */
        public Builder cpus(double cpus) {
            check(cpus >= 0.01 && cpus <= 4096, "The CPU limit must be between 0.01 and 4096.");
            this.cpus = cpus;
            return this;
        }

        /** Sets how long after its creation it ends by itself; 24 hours by default. */
        public Builder lifetime(Duration lifetime) {
            check(
                    lifetime.compareTo(Duration.ofSeconds(1)) >= 0 && lifetime.compareTo(Duration.ofDays(365)) <= 0,
                    "A lifetime must be between one second and 365 days.");
            this.lifetime = lifetime;
            return this;
        }

        /** Returns the spec. Without an explicit id, each call draws a new one. */
        public SandboxSpec build() {
            return new SandboxSpec(this);
        }

        private static void check(boolean valid, String problem) {
            if (!valid) {
                throw new IllegalArgumentException(problem);
            }
        }
    }
}
