package dev.rivumi.runtime;

import dev.rivumi.gateway.Egress;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * The operator's description of a sandbox: what is in it, its limits, what it may reach and which checks may run in it.
 * A request picks one by name, or gets the default. Immutable.
 */
public final class Environment {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,62}");

    private final String name;
    private final SandboxSpec sandbox;
    private final List<List<String>> checks;
    private final Egress egress;

    private Environment(Builder builder) {
        name = builder.name;
        sandbox = builder.sandbox;
        checks = List.copyOf(builder.checks);
        egress = builder.egress;
    }

    /** Returns a builder of the default environment, which requests get unless they name another. */
    public static Builder builder() {
        return builder(RequestPolicy.DEFAULT_ENVIRONMENT);
    }

    /**
     * Returns a builder of a named environment.
     *
     * @throws IllegalArgumentException unless the name is up to 63 letters, digits and {@code . _ -}
     */
    public static Builder builder(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "An environment's name is up to 63 letters, digits, '.', '_' or '-', and starts with a letter or digit.");
        }
        return new Builder(name);
    }

    /** Returns the name by which requests pick it. */
    public String name() {
        return name;
    }

    /** Returns the spec of its sandboxes. Each gets an id of its own. */
    public SandboxSpec sandbox() {
        return sandbox;
    }

    /** Returns the checks that it allows besides the policy's. */
    public List<List<String>> checks() {
        return checks;
    }

    /** Returns what its sandboxes may reach besides the model. */
    public Egress egress() {
        return egress;
    }

    @Override
    public String toString() {
        return "Environment[" + name + "]";
    }

    /** Builds an environment. Not thread-safe. */
    public static final class Builder {
        private final String name;
        private final List<List<String>> checks = new ArrayList<>();
        private SandboxSpec sandbox = SandboxSpec.builder().build();
        private Egress egress = Egress.none();

        private Builder(String name) {
            this.name = name;
        }

        /**
         * Sets the image or mounts, the limits and the required protections.
         *
         * @throws IllegalArgumentException if it mounts over the workspace, which would let one run reach the next
         */
        public Builder sandbox(SandboxSpec sandbox) {
            if (sandbox.mounts().stream().anyMatch(mount -> mount.target().equals(Sandbox.WORKSPACE))) {
                throw new IllegalArgumentException("An environment cannot mount over the workspace, which must be new"
                        + " in each sandbox. Pass the files in the request, or use the backend directly.");
            }
            this.sandbox = sandbox;
            return this;
        }

        /**
         * Lets requests use this check, argument for argument. The checks that the policy lists for this environment,
         * or else for the default one, are allowed too.
         */
        public Builder allowCheck(String... argv) {
            checks.add(Command.of(argv).argv());
            return this;
        }

        /** Sets the hosts and package routes that its sandboxes may reach; none by default. */
        public Builder egress(Egress egress) {
            this.egress = Objects.requireNonNull(egress, "egress");
            return this;
        }

        /** Returns the environment. */
        public Environment build() {
            return new Environment(this);
        }
    }
}
