package dev.rivumi.sandbox.cloudflare;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.GuestConnector;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The container of one sandbox that this process creates. It can be destroyed at any point of its creation. */
final class Container {
    /** Longer than the stream goes on trying. */
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** Round trips are slow. But each of a tunnel's connections may hold half of this in the heap. */
    private static final int WINDOW_BYTES = 1 << 20;

    private final String name = UUID.randomUUID().toString();
    private final WorkerClient worker;
    private final Settings settings;
    private final SandboxSpec spec;
    private final Consumer<Container> onGone;
    private final Registry registry;
    private final GuestStream stream;
    private volatile @Nullable Sandbox sandbox;
    private volatile boolean mayBeRecorded;
    private volatile boolean doomed;

    Container(WorkerClient worker, Settings settings, SandboxSpec spec, Consumer<Container> onGone) {
        this.worker = worker;
        this.settings = settings;
        this.spec = spec;
        this.onGone = onGone;
        this.registry = new Registry(worker);
        this.stream = new GuestStream(worker, name);
    }

    static SandboxException idInUse(String id) {
        return new SandboxException(
                Kind.FAILED, "The id " + id + " is in use. Choose another, or destroy that sandbox.");
    }

    /** After a failure, call {@link #destroy}. */
    Sandbox start() throws IOException {
        mayBeRecorded = true;
        if (!registry.record(spec, name)) {
            mayBeRecorded = false;
            throw idInUse(spec.id());
        }
        // A destruction that came before the record found nothing. One that comes now finds it, and bars the start.
        if (doomed) {
            throw new SandboxException(
                    Kind.FAILED, "Sandbox " + spec.id() + " was destroyed while it was being created.");
        }
        boolean withGateway = settings.gatewayUrl().isPresent();
        GuestConnector connector = Guest.connector(CloudflareProvider.NAME, spec, this::remove)
                .imageDigest(Wrapper.start(worker, spec.id(), withGateway))
                .protections(Protection.requiredByDefault())
                .resourceLimits()
                .patience(PATIENCE)
                .window(WINDOW_BYTES)
                .lastWords(stream::lastWords);
        if (withGateway) {
            connector.gatewayUrl(Wrapper.GATEWAY_URL);
        }
        Sandbox connected = connector.connect(stream.fromGuest(), stream.toGuest());
        sandbox = connected;
        return connected;
    }

    void destroy() {
        Sandbox connected = sandbox;
        if (connected != null) {
            connected.close();
        } else {
            remove();
        }
    }

    private void remove() {
        doomed = true;
        stream.close();
        if (mayBeRecorded) {
            registry.destroy(spec.id(), settings.destroyTimeout());
        }
        onGone.accept(this);
    }
}
