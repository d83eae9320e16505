package dev.rivumi.runtime;

import static dev.rivumi.runtime.Arguments.atLeast;

import dev.rivumi.core.internal.LibraryVersions;
import dev.rivumi.core.tree.Uploads;
import dev.rivumi.gateway.GatewayLimits;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Health;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunListener;
import dev.rivumi.run.RunPage;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.Runs;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.host.HostBackend;
import dev.rivumi.runtime.host.HostSettings;
import dev.rivumi.runtime.host.RunHost;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.token.SigningKey;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.sql.DataSource;
import okhttp3.OkHttpClient;

/**
 * Runs agents in disposable sandboxes, in this JVM. One instance serves many runs at once from many threads; instances
 * that share a store share their queue, budgets and results.
 *
 * <p>While the store cannot be reached, methods that need it throw a {@link
 * dev.rivumi.request.RequestRefusedException} with the code {@code unavailable}.
 */
public final class Rivumi implements Runs {
    private final RunHost host;

    private Rivumi(RunHost host) {
        this.host = host;
    }

    /** Returns a builder with the defaults that its methods state. Runs need a model and an agent. */
    public static Builder builder() {
        return new Builder();
    }

    @Override
    public RequestValidator validator() {
        return host.validator();
    }

    @Override
    public RunHandle submit(RunRequest request, SubmitOptions options) {
        return host.submit(request, options);
    }

    @Override
    public Optional<RunHandle> find(String runId) {
        return host.find(runId);
    }

    /**
     * {@inheritDoc}
     *
     * @throws IllegalArgumentException if the query's cursor did not come from a page
     */
    @Override
    public RunPage list(RunQuery query) {
        return host.list(query);
    }

    /**
     * Returns whether this host can work. It cannot while its backend is broken, its disk is full, its store does not
     * answer, or it is closing. The call takes two seconds at most, even if the store hangs, and never throws.
     */
    @Override
    public Health health() {
        return host.health();
    }

    /**
     * Returns the store's content, for a server that takes requests in parts.
     * It is for Rivumi's own modules.
     */
    @Override
    public Optional<Uploads> uploads() {
        return Optional.of(host.uploads());
    }

    /** Opens a sandbox of the default environment for 15 idle minutes, as {@link #openSandbox(String, Duration)} does. */
    public Sandbox openSandbox() {
        return openSandbox(SandboxOptions.defaults().withOptionalSetup());
    }

    /**
     * Opens a sandbox without a key, as {@link #openSandbox(SandboxOptions)} does, except that a set-up with inputs is
     * left out with a warning in the log.
     */
    public Sandbox openSandbox(String environment, Duration maxIdle) {
        return openSandbox(SandboxOptions.defaults()
                .withEnvironment(environment)
                .withMaxIdle(maxIdle)
                .withOptionalSetup());
    }

    /**
     * Opens a sandbox that belongs to no run and has no model access. It has its environment's set-up and services.
     * It is recorded like any other, so it is destroyed even if this JVM dies, and it ends with this instance.
     *
     * <p>With a key, it is the sandbox that this host already runs for that owner and key, at next to no cost, or else
     * one that resumes from the key's saved files. Another host that holds the key is asked to hand it over.
     *
     * @throws IllegalArgumentException if there is no such environment
     * @throws dev.rivumi.sandbox.SandboxException if the backend cannot create it or its set-up or a service fails;
     *     {@code UNSUPPORTED} if the set-up has inputs, as every preset has, and is not {@linkplain
     *     SandboxOptions#withOptionalSetup() optional}, since there is no project here; {@code UNAVAILABLE}
     *     if another host is using the key
     */
    public ManagedSandbox openSandbox(SandboxOptions options) {
        return host.openSandbox(options);
    }

    /**
     * Deletes what is saved for the options' owner and key, and ends their sandbox on whichever host it runs.
     *
     * @return whether there was anything to delete
     * @throws IllegalArgumentException if the options have no key
     */
    public boolean deleteSandbox(SandboxOptions options) {
        return host.deleteSandbox(options);
    }

    /**
     * Stops accepting runs and waits, up to the {@linkplain Builder#drainTimeout drain timeout}, for running ones. In a
     * named store the rest go back to the queue with their work saved, and the next host resumes them. A temporary store
     * also works off its queue meanwhile. It then cancels what is still queued, and ends what is still running as {@code
     * host_lost}, with the patch so far in the handle's result. An interrupt ends the drain early. Afterwards no thread
     * of this instance is left. A second call waits for the first, unless it comes from a listener or an agent.
     */
    @Override
    public void close() {
        host.close();
    }

    /** Builds an instance. Each method throws {@link IllegalArgumentException} for a bad value. Not thread-safe. */
    public static final class Builder {
        private final HostSettings settings = new HostSettings();

        private Builder() {}

        /** Adds a model that requests may name. The first is the default. */
        public Builder model(Model model) {
            settings.models.add(Objects.requireNonNull(model, "model"));
            return this;
        }

        /** Sets the agent of every run. An instance without one takes no runs, not even from a shared queue. */
        public Builder agent(Agent agent) {
            settings.agent = Objects.requireNonNull(agent, "agent");
            return this;
        }

        /** Names the backend. The default is {@code local} if it is installed, otherwise the only one that is. */
        public Builder backend(String name) {
            return backend(name, Map.of());
        }

        /** Names the backend, with its settings. */
        public Builder backend(String name, Map<String, String> backendSettings) {
            settings.backend = HostBackend.named(name, Map.copyOf(backendSettings));
            return this;
        }

        /** Uses a provider that the caller made, and closes after this instance. */
        public Builder backend(SandboxProvider provider) {
            settings.backend = HostBackend.borrowed(Objects.requireNonNull(provider, "provider"));
            return this;
        }

        /** Sets what requests may hold; {@link RequestPolicy#defaults()} by default. Models and environments are added. */
        public Builder policy(RequestPolicy policy) {
            settings.policy = Objects.requireNonNull(policy, "policy");
            return this;
        }

        /** Adds an environment, in place of any with the same name. */
        public Builder environment(Environment environment) {
            settings.environments.put(environment.name(), environment);
            return this;
        }

        /**
         * Adds a listener for the events that this instance stores. It has a thread of its own, so it harms no run by
         * throwing or being slow; one that falls 10,000 events behind misses some. {@link RunHandle#events} misses none.
         */
        public Builder listener(RunListener listener) {
            settings.listeners.add(Objects.requireNonNull(listener, "listener"));
            return this;
        }

        /** Adds an observer of this instance's work, for traces and metrics. */
        public Builder observer(RunObserver observer) {
            settings.observers.add(Objects.requireNonNull(observer, "observer"));
            return this;
        }

        /** Keeps runs in SQLite, in this folder of a local disk. By default the store is temporary. */
        public Builder stateFolder(Path folder) {
            Objects.requireNonNull(folder, "folder");
            settings.store = () -> Store.inFolder(folder, settings.contentLimits());
            return this;
        }

        /** Keeps runs in PostgreSQL, in the connections' current schema. Give a pool: each transaction borrows from it. */
        public Builder dataSource(DataSource dataSource) {
            Objects.requireNonNull(dataSource, "dataSource");
            settings.store = () -> Store.inPostgres(dataSource, settings.contentLimits());
            return this;
        }

        /** Sets how many runs this instance works on at once; 8 by default. With 0 it only submits and looks up. */
        public Builder maxRunning(int runs) {
            settings.maxRunning = (int) atLeast("maxRunning", runs, 0);
            return this;
        }

        /** Sets how many runs of one owner may be running, on all hosts together. By default there is no limit. */
        public Builder maxRunningPerOwner(int runs) {
            settings.maxRunningPerOwner = (int) atLeast("maxRunningPerOwner", runs, 1);
            return this;
        }

        /** Sets how many runs may wait in the store before more are refused; 100,000 by default. */
        public Builder maxQueued(int runs) {
            settings.maxQueued = (int) atLeast("maxQueued", runs, 1);
            return this;
        }

        /** Sets how many runs of one owner may wait, so that one cannot fill the queue for all; 10,000 by default. */
        public Builder maxQueuedPerOwner(int runs) {
            settings.maxQueuedPerOwner = (int) atLeast("maxQueuedPerOwner", runs, 1);
            return this;
        }

        /**
         * Sets how many bytes the requests of unfinished runs may take in the store, apart from their files; 4 GiB by
         * default, or {@link #maxContentBytes} if that is less. An owner other than the default one gets at most half.
         */
        public Builder maxQueuedBytes(long bytes) {
            settings.maxQueuedBytes = atLeast("maxQueuedBytes", bytes, 1);
            return this;
        }

        /**
         * Sets how much heap running runs may hold for their lists of files; a third of the JVM's by default. Runs wait
         * for room. One that is larger than the bound runs alone. The files themselves are streamed, and do not count.
         */
        public Builder maxHeapBytes(long bytes) {
            settings.maxHeapBytes = atLeast("maxHeapBytes", bytes, 1);
            return this;
        }

        /**
         * Sets how many bytes of files the store may hold, for requests, set-ups and saved sandboxes together; 50 GiB by
         * default. What no unfinished run or key needs makes room first. After that, a submission is refused as {@code queue_full}. An owner
         * other than the default one gets at most half.
         */
        public Builder maxContentBytes(long bytes) {
            settings.maxContentBytes = atLeast("maxContentBytes", bytes, 1);
            return this;
        }

        /**
         * Sets how many bytes the results of {@linkplain Setup set-ups} may take in the store; 10 GiB by default. Those
         * unused for longest make room, and a single larger one fails its run.
         */
        public Builder maxSetupCacheBytes(long bytes) {
            settings.maxSetupCacheBytes = atLeast("maxSetupCacheBytes", bytes, 1);
            return this;
        }

        /**
         * Sets how many bytes one {@linkplain SandboxOptions#withKey sandbox with a key} may save; 5 GiB by default. All
         * of them together count towards {@link #maxContentBytes}.
         */
        public Builder maxSavedSandboxBytes(long bytes) {
            settings.maxSavedSandboxBytes = atLeast("maxSavedSandboxBytes", bytes, 1);
            return this;
        }

        /**
         * Sets how much disk this host gives the releases that package routes download; 10 GiB by default, and at least
         * 1 MiB. Those unused for longest make room.
         */
        public Builder maxDownloadCacheBytes(long bytes) {
            settings.maxDownloadCacheBytes = atLeast("maxDownloadCacheBytes", bytes, 1 << 20);
            return this;
        }

        /**
         * Sets how long ended runs, their idempotency keys, unused results of set-ups and unused saved sandboxes are
         * kept; 30 days by default. Files that no run needs are kept for 24 hours, or for this long if that is less.
         */
        public Builder retention(Duration retention) {
            settings.retention = atLeast("retention", retention, Duration.ofSeconds(1));
            return this;
        }

        /** Keeps transcripts of up to 64 MiB a run, as {@link #keepTranscripts(long)} describes. */
        public Builder keepTranscripts() {
            return keepTranscripts(64 << 20);
        }

        /**
         * Keeps the model calls that pass this instance's gateway for as long as their run, to be read with {@link
         * RunHandle#transcript()}; off by default. History that requests repeat counts once towards the bytes.
         */
        public Builder keepTranscripts(long maxBytesPerRun) {
            settings.maxTranscriptBytes = atLeast("maxBytesPerRun", maxBytesPerRun, 1);
            return this;
        }

        /**
         * Lets a run whose host died start again, up to this many times; never by default. It keeps its budget, less
         * what it had spent. A run whose host was {@linkplain Rivumi#close() closed} needs no retry, and uses up none.
         */
        public Builder retryLostRuns(int times) {
            settings.retries = (int) Math.min(atLeast("retryLostRuns", times, 0), Integer.MAX_VALUE - 1);
            return this;
        }

        /**
         * Sets how long this instance may be paused or without its store before another may take its runs; 20 s by
         * default. If none does, it goes on.
         */
        public Builder lease(Duration lease) {
            settings.lease = atLeast("lease", lease, Duration.ofSeconds(1));
            return this;
        }

        /**
         * Sets how long {@link Rivumi#close()} lets runs go on before it saves them, which takes up to 10 s more. The
         * default of 15 s suits a platform that kills a process 30 s after asking it to stop.
         */
        public Builder drainTimeout(Duration timeout) {
            settings.drainTimeout = atLeast("drainTimeout", timeout, Duration.ZERO);
            return this;
        }

        /** Sets the client whose proxy and trust settings the gateway uses to reach providers and routes. */
        public Builder httpClient(OkHttpClient client) {
            settings.httpClient = Objects.requireNonNull(client, "client");
            return this;
        }

        /** Sets what one run may cost the gateway; {@link GatewayLimits#defaults()} by default. */
        public Builder gatewayLimits(GatewayLimits limits) {
            settings.gatewayLimits = Objects.requireNonNull(limits, "limits");
            return this;
        }

        /**
         * Sets where the model gateway listens, in plain HTTP, so that it can be published through a TLS proxy for a
         * backend that needs that. By default it is a free port on loopback.
         */
        public Builder gatewayAddress(InetSocketAddress address) {
            settings.gatewayAddress = Objects.requireNonNull(address, "address");
            return this;
        }

        /**
         * Sets the secret, of at least 32 random bytes, from which run tokens are signed. Only hosts behind one
         * {@linkplain #gatewayAddress published gateway} need to share one; by default each makes up its own.
         */
        public Builder tokenSecret(byte[] secret) {
            settings.signingKey = SigningKey.derive("shared", secret);
            return this;
        }

        /**
         * Tries the backend, opens the store and starts work on any runs that wait in it.
         *
         * @throws dev.rivumi.sandbox.SandboxException with the cause and the remedy, if the backend is missing, does not
         *     work here, or lacks a protection that an environment requires
         * @throws IllegalStateException if the settings contradict each other, or the store cannot be opened
         */
        public Rivumi build() {
            LibraryVersions.check(Rivumi.class);
            return new Rivumi(RunHost.start(settings));
        }
    }
}
