package dev.rivumi.testkit.sandbox;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;

/**
 * A backend that keeps its sandboxes in memory and runs {@link FakeProgram}s in place of commands. It works on any
 * operating system and confines nothing, whatever it declares.
 *
 * <p>It is stricter than a real backend: an id serves once, output reaches a listener in pieces that split characters,
 * and {@link #close()} fails if a sandbox was left alive. Thread-safe; settings apply to sandboxes created afterwards.
 */
public final class FakeProvider implements SandboxProvider {
    private record Script(List<String> prefix, FakeProgram program) {
        boolean matches(List<String> argv) {
            return prefix.equals(argv.subList(0, Math.min(argv.size(), prefix.size())));
        }
    }

    private final Clock clock;
    private final Instant started;
    private final ArmedFaults faults = new ArmedFaults();
    private final Deque<Script> scripts = new ConcurrentLinkedDeque<>();
    private final Map<String, FakeSandbox> created = new LinkedHashMap<>();
    private final Map<String, FakeSandbox> alive = new LinkedHashMap<>();
    private final Set<String> forgotten = new HashSet<>();
    private final List<AssertionError> failures = new ArrayList<>();
    private Set<Protection> protections = Set.of(Protection.values());
    private Duration destroyTimeout = SandboxProvider.super.destroyTimeout();
    private boolean canTunnel = true;
    private boolean canList = true;
    private boolean closed;

    /** Creates a provider that declares every protection, and can list and tunnel. */
    public FakeProvider() {
        this(Clock.systemUTC());
    }

    /** Creates a provider by whose clock commands time out, and sandboxes grow idle and reach the end of their lifetime. */
    public FakeProvider(Clock clock) {
        this.clock = Objects.requireNonNull(clock, "clock");
        this.started = clock.instant();
    }

    /** Scripts the commands that run this program. See {@link #onCommand(List, FakeProgram)}. */
    public FakeProvider onCommand(String name, FakeProgram program) {
        return onCommand(List.of(name), program);
    }

    /**
     * Scripts the commands whose arguments start with {@code prefix}; an empty one matches all. Of several matches, the
     * one scripted last wins. A command without any exits 127, as a missing program does. The commands with which
     * the runtime makes and empties folders need no script, and an empty prefix does not match them.
     */
    public FakeProvider onCommand(List<String> prefix, FakeProgram program) {
        scripts.addFirst(new Script(List.copyOf(prefix), Objects.requireNonNull(program, "program")));
        return this;
    }

    /** Sets the protections that it declares. A spec that requires another is refused. */
    public synchronized FakeProvider declare(Set<Protection> protections) {
        this.protections = Set.copyOf(protections);
        return this;
    }

    /** Sets whether its sandboxes can tunnel. */
    public synchronized FakeProvider tunnels(boolean canTunnel) {
        this.canTunnel = canTunnel;
        return this;
    }

    /** Sets whether it can list. */
    public synchronized FakeProvider lists(boolean canList) {
        this.canList = canList;
        return this;
    }

    /** Sets the {@link #destroyTimeout()} that it declares. */
    public synchronized FakeProvider destroyTimeout(Duration destroyTimeout) {
        this.destroyTimeout = Objects.requireNonNull(destroyTimeout, "destroyTimeout");
        return this;
    }

    @Override
    public synchronized Duration destroyTimeout() {
        return destroyTimeout;
    }

    /** Makes a fault strike every call that it concerns, until {@link #heal()}. */
    public FakeProvider inject(ProviderFault fault) {
        faults.arm(fault, Long.MAX_VALUE);
        return this;
    }

    /** Makes a fault strike the next {@code times} calls that it concerns. */
    public FakeProvider inject(ProviderFault fault, int times) {
        faults.arm(fault, times);
        return this;
    }

    /** Removes all faults, and lets the calls that hang go on. */
    public void heal() {
        faults.heal();
    }

    /** Returns every sandbox that it has created, oldest first. */
    public synchronized List<FakeSandbox> sandboxes() {
        return List.copyOf(created.values());
    }

    /** Returns the sandboxes that have not been destroyed, oldest first. */
    public synchronized List<FakeSandbox> alive() {
        return List.copyOf(alive.values());
    }

    /** Returns {@code fake}. */
    @Override
    public String name() {
        return "fake";
    }

    @Override
    public synchronized Probe probe() {
        return faults.isArmed(ProviderFault.UNAVAILABLE)
                ? Probe.unusable("The fake provider was told to be unavailable.", "Call its heal() method.")
                : Probe.usable(protections);
    }

    /** Follows its clock. */
    @Override
    public long nanoTime() {
        return TimeUnit.NANOSECONDS.convert(Duration.between(started, clock.instant()));
    }

    /** Returns true. A mount is kept in the spec and shows no files, so one at the workspace is refused. */
    @Override
    public boolean canMount() {
        return true;
    }

    @Override
    public FakeSandbox create(SandboxSpec spec) {
        SandboxThreads.checkInterrupt();
        faults.failIf(ProviderFault.UNAVAILABLE, Kind.UNAVAILABLE);
        faults.failIf(ProviderFault.CREATE_FAILS, Kind.FAILED);
        FakeSandbox sandbox = register(spec);
        faults.hangIf(ProviderFault.CREATE_HANGS);
        faults.failIf(ProviderFault.CREATE_LOSES_REPLY, Kind.FAILED);
        return sandbox;
    }

    @Override
    public void destroy(String id) {
        SandboxThreads.checkInterrupt();
        synchronized (this) {
            forgotten.remove(id);
        }
        faults.hangIf(ProviderFault.DESTROY_HANGS);
        faults.failIf(ProviderFault.DESTROY_FAILS, Kind.FAILED);
        synchronized (this) {
            Optional.ofNullable(alive.remove(id)).ifPresent(FakeSandbox::die);
        }
    }

    @Override
    public synchronized Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        SandboxThreads.checkInterrupt();
        faults.failIf(ProviderFault.LIST_FAILS, Kind.FAILED);
        if (!canList) {
            return Optional.empty();
        }
        return Optional.of(alive.values().stream()
                .map(FakeSandbox::info)
                .filter(info -> info.labels().entrySet().containsAll(labels.entrySet()))
                .toList());
    }

    /**
     * Ends every sandbox and every call that hangs.
     *
     * @throws AssertionError if nobody tried to destroy some sandbox, or a program's assertion failed. It is thrown on
     *     every call, so that the code under test cannot swallow it.
     */
    @Override
    public synchronized void close() {
        closed = true;
        faults.heal();
        alive.values().forEach(FakeSandbox::die);
        alive.clear();
        if (!failures.isEmpty()) {
            throw new AssertionError("A fake program failed: " + failures.get(0).getMessage(), failures.get(0));
        }
        if (!forgotten.isEmpty()) {
            throw new AssertionError("Sandboxes were left alive: " + forgotten
                    + ". Close each one, and destroy its id even if its creation failed.");
        }
    }

    FakeProgram programFor(Command command) {
        List<String> argv = command.argv();
        Optional<FakeProgram> plain = RuntimeCommands.forCommand(argv);
        return RuntimeCommands.forScript(argv)
                .or(() -> scripts.stream()
                        .filter(script -> script.matches(argv))
                        .filter(script -> plain.isEmpty() || !script.prefix().isEmpty())
                        .findFirst()
                        .map(Script::program))
                .or(() -> plain)
                .orElse(process -> {
                    process.printError(argv.get(0) + ": not found. Script it with FakeProvider.onCommand.\n");
                    return 127;
                });
    }

    synchronized void programFailed(AssertionError failure) {
        failures.add(failure);
    }

    private synchronized FakeSandbox register(SandboxSpec spec) {
        spec.checkEnforced(name(), protections);
        if (spec.mounts().stream().map(Mount::target).anyMatch(Sandbox.WORKSPACE::equals)) {
            throw new SandboxException(
                    Kind.UNSUPPORTED, "The fake provider cannot mount a workspace. Write its files.");
        }
        if (!spec.layers().isEmpty()) {
            throw new SandboxException(Kind.UNSUPPORTED, "The fake provider cannot copy on write. Write the files.");
        }
        if (closed) {
            throw new SandboxException(Kind.FAILED, "The fake provider is closed.");
        }
        if (created.containsKey(spec.id())) {
            throw new SandboxException(Kind.FAILED, "The id " + spec.id() + " has been used. Choose a new one.");
        }
        FakeSandbox sandbox = new FakeSandbox(this, spec, protections, canTunnel, clock);
        created.put(spec.id(), sandbox);
        alive.put(spec.id(), sandbox);
        forgotten.add(spec.id());
        return sandbox;
    }
}
