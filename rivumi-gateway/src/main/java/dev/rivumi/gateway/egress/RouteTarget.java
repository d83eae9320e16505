package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.Route;
import java.util.Optional;
import java.util.function.Supplier;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Route}. The base URL ends in a slash. */
public record RouteTarget(
        Route.Kind kind,
        String name,
        HttpUrl base,
        @Nullable Supplier<RouteCredential> credential,
        boolean isWritable) {
    public String path() {
        return EgressProxy.ROUTES + name + "/";
    }

    boolean hasCredential() {
        return credential != null;
    }

    Optional<RouteCredential> currentCredential() {
        return Optional.ofNullable(credential).map(Supplier::get);
    }

    @Override
    public String toString() {
        // Some repositories take a token as a part of the path.
        return "Route[" + name + ", " + kind + ", " + base.resolve("/") + (isWritable ? ", writable]" : "]");
    }
}
