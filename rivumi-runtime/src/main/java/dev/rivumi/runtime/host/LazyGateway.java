package dev.rivumi.runtime.host;

import dev.rivumi.gateway.Gateway;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A gateway that takes a port and threads only once something needs it. Thread-safe. */
final class LazyGateway implements Supplier<Gateway>, AutoCloseable {
    private final Gateway.Builder settings;
    private @Nullable Gateway started;
    private boolean closed;

    LazyGateway(Gateway.Builder settings) {
        this.settings = settings;
    }

    @Override
    public synchronized Gateway get() {
        if (started == null) {
            if (closed) {
                throw new IllegalStateException("This Rivumi is closed.");
            }
            try {
                started = settings.start();
            } catch (IOException e) {
                throw new IllegalStateException("The gateway cannot listen: " + e + ". Choose a free address.", e);
            }
        }
        return started;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (started != null) {
            started.close();
        }
    }
}
