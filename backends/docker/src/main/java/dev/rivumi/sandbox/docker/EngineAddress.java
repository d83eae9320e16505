package dev.rivumi.sandbox.docker;

import java.nio.file.Path;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Where an engine listens.
 *
 * @param url what requests are addressed to; its host means nothing when there is a socket
 * @param socket the engine's Unix socket, unless it is reached by TCP
 * @param certificates the folder of PEM files, if the connection uses TLS
 */
record EngineAddress(
        HttpUrl url, @Nullable Path socket, @Nullable Path certificates) {
    static EngineAddress of(Path socket) {
        return new EngineAddress(HttpUrl.get("http://localhost"), socket, null);
    }

    /** Reads an address in the form of {@code DOCKER_HOST}. A Unix socket has no use for certificates. */
    static EngineAddress parse(String address, @Nullable Path certificates) {
        if (address.matches("unix://.+")) {
            return of(Path.of(address.substring("unix://".length())));
        }
        String place = address.replaceFirst("^tcp://", "");
        HttpUrl url = HttpUrl.parse((certificates == null ? "http://" : "https://") + place);
        if (url == null || !place.matches("[^/@][^@]*") || place.contains("://")) {
            // The address is left out, because it may hold a password.
            throw new IllegalArgumentException(
                    "An engine's address must be unix:///PATH or tcp://HOST:PORT. For ssh://,"
                            + " forward the engine's socket with ssh -L and name this end. For npipe://, run in WSL.");
        }
        boolean hasPort = place.matches("[^/]*:[0-9]+(/.*)?");
        int usualPort = certificates == null ? 2375 : 2376;
        return new EngineAddress(
                hasPort ? url : url.newBuilder().port(usualPort).build(), null, certificates);
    }

    @Override
    public String toString() {
        return socket != null ? "unix://" + socket : "tcp://" + url.host() + ":" + url.port();
    }
}
