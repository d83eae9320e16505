package dev.rivumi.runtime.services;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Service;
import dev.rivumi.runtime.sandboxes.SandboxView;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import java.time.Duration;
import java.util.List;

/**
 * A sandbox whose services are ready for each command and connection. One that has been killed or has crashed is
 * started again first, on the data that it had. Thread-safe.
 */
public final class SandboxWithServices extends SandboxView {
    private static final Duration GRACE = Duration.ofSeconds(30);

    private final List<ServiceProcess> servers;

    private SandboxWithServices(Sandbox sandbox, List<Service> services) {
        super(sandbox);
        servers = services.stream()
                .map(service -> new ServiceProcess(service, sandbox))
                .toList();
    }

    /** Starts the environment's services, each once the one before it is ready. */
    public static Sandbox of(Sandbox sandbox, Environment environment) {
        if (environment.services().isEmpty()) {
            return sandbox;
        }
        SandboxWithServices served = new SandboxWithServices(sandbox, environment.services());
        served.ensureReady();
        return served;
    }

    /** Returns when to give up on a backend that starts them now. */
    public static Deadline latest(Environment environment) {
        return AwakeClock.deadlineAfter(
                environment.services().stream().map(Service::timeout).reduce(GRACE, Duration::plus));
    }

    @Override
    public CommandResult run(Command command) {
        ensureReady();
        return super.run(command);
    }

    @Override
    public RunningCommand start(Command command) {
        ensureReady();
        return super.start(command);
    }

    @Override
    public PortConnection connect(int port) {
        ensureReady();
        return super.connect(port);
    }

    @Override
    public void killAll() {
        synchronized (servers) {
            super.killAll();
            servers.forEach(ServiceProcess::noteKilled);
        }
    }

    private void ensureReady() {
        synchronized (servers) {
            servers.forEach(ServiceProcess::ensureReady);
        }
    }
}
