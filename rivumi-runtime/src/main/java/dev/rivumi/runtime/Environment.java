package dev.rivumi.runtime;

import dev.rivumi.core.internal.AllowedChecks;
import dev.rivumi.gateway.Egress;
import dev.rivumi.request.AllowedPaths;
import dev.rivumi.request.CheckTemplate;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The operator's description of a sandbox: what is in it, its limits, what it may reach and which checks may run in it.
 * A request picks one by name, or gets the default. Immutable.
 */
public final class Environment {
    private static final int MAX_WARM_SANDBOXES = 1_000;

    private final String name;
    private final SandboxSpec sandbox;
    private final AllowedChecks checks;
    private final List<String> testReports;
    private final Egress egress;
    private final @Nullable Setup setup;
    private final List<Service> services;
    private final int warmSandboxes;
    private final Duration maxWarmAge;

    private Environment(Builder builder) {
        name = builder.name;
        sandbox = builder.sandbox;
        checks = builder.checks;
        testReports = builder.testReports;
        egress = builder.egress;
        setup = builder.setup;
        services = List.copyOf(builder.services);
        warmSandboxes = builder.warmSandboxes;
        maxWarmAge = builder.maxWarmAge;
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
        return new Builder(Arguments.name("An environment's", name));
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
        return checks.exact();
    }

    /** Returns those and its checks with a parameter. It is for Rivumi's own modules. */
    public AllowedChecks allowedChecks() {
        return checks;
    }

    /** Returns where the test runners that Rivumi does not know leave their JUnit XML. */
    public List<String> testReports() {
        return testReports;
    }

    /** Returns what its sandboxes may reach besides the model. */
    public Egress egress() {
        return egress;
    }

    /** Returns what installs a run's dependencies, if anything does. */
    public Optional<Setup> setup() {
        return Optional.ofNullable(setup);
    }

    /** Returns the servers that run in its sandboxes, in the order in which they start. */
    public List<Service> services() {
        return services;
    }

    /** Returns how many unused sandboxes are kept ready. */
    public int warmSandboxes() {
        return warmSandboxes;
    }

    /** Returns how old an unused sandbox may get. */
    public Duration maxWarmAge() {
        return maxWarmAge;
    }

    @Override
    public String toString() {
        return "Environment[" + name + "]";
    }

    /** Builds an environment. Not thread-safe. */
    public static final class Builder {
        private final String name;
        private final List<Service> services = new ArrayList<>();
        private AllowedChecks checks = AllowedChecks.NONE;
        private SandboxSpec sandbox = SandboxSpec.builder().build();
        private List<String> testReports = List.of();
        private Egress egress = Egress.none();
        private @Nullable Setup setup;
        private int warmSandboxes;
        private Duration maxWarmAge = Duration.ofMinutes(30);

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
            checks = checks.and(Command.of(argv).argv());
            return this;
        }

        /** Lets requests use this check with any value that its pattern admits. */
        public Builder allowCheck(CheckTemplate template) {
            checks = checks.and(Objects.requireNonNull(template, "template"));
            return this;
        }

        /**
         * Sets where other test runners leave JUnit XML in the workspace, written like a request's allowed paths. Files
         * that match are deleted before each check. pytest, unittest, Maven, Gradle, node:test, Jest and Vitest need none.
         *
         * @throws IllegalArgumentException if a pattern is malformed
         */
        public Builder testReports(String... patterns) {
            testReports = AllowedPaths.of(List.of(patterns)).patterns();
            return this;
        }

        /** Sets the hosts and package routes that its sandboxes may reach; none by default. */
        public Builder egress(Egress egress) {
            this.egress = Objects.requireNonNull(egress, "egress");
            return this;
        }

        /** Sets what installs a run's dependencies before its agent starts; nothing by default. */
        public Builder setup(Setup setup) {
            this.setup = Objects.requireNonNull(setup, "setup");
            return this;
        }

        /**
         * Adds a service, which starts once those that were added before it are ready.
         *
         * @throws IllegalArgumentException if it has no readiness check, or another's name
         */
        public Builder service(Service service) {
            if (service.readinessCheck().isEmpty()) {
                throw new IllegalArgumentException("The service '" + service.name()
                        + "' has no readiness check. Give it one with Service.withReadinessCheck.");
            }
            if (services.stream().anyMatch(other -> other.name().equals(service.name()))) {
                throw new IllegalArgumentException("Two services are named '" + service.name() + "'. Rename one.");
            }
            services.add(service);
            return this;
        }

        /**
         * Keeps this many unused sandboxes ready on each host; none by default. A run takes one for its agent and one
         * for its checks. If the agent adds mounts or variables, as many again are kept for it.
         *
         * @throws IllegalArgumentException unless it is from 0 to 1,000
         */
        public Builder warmSandboxes(int count) {
            if (count < 0 || count > MAX_WARM_SANDBOXES) {
                throw new IllegalArgumentException("warmSandboxes must be from 0 to 1,000, not " + count + ".");
            }
            warmSandboxes = count;
            return this;
        }

        /**
         * Sets the age at which an unused sandbox is replaced; 30 minutes by default.
         *
         * @throws IllegalArgumentException unless it is from a second to a day
         */
        public Builder maxWarmAge(Duration age) {
            if (age.compareTo(Duration.ofSeconds(1)) < 0 || age.compareTo(Duration.ofDays(1)) > 0) {
                throw new IllegalArgumentException("maxWarmAge must be from a second to a day, not " + age + ".");
            }
            maxWarmAge = age;
            return this;
        }

        /** Returns the environment. */
        public Environment build() {
            return new Environment(this);
        }
    }
}
