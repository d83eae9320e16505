package dev.rivumi.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.config.internal.Quantities;
import dev.rivumi.gateway.GatewayLimits;
import dev.rivumi.runtime.Rivumi;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The proxy through which sandboxes reach models and routes.
 *
 * @param address Where it listens, as HOST:PORT, for a backend that needs it published. The default is on loopback.
 * @param tokenSecret At least 32 random characters that the hosts behind one published gateway share, written as a
 *     placeholder.
 * @param tokenSecretEnv The name of the variable that holds that secret.
 * @param tokenSecretFile The file that holds that secret. It is read once.
 * @param maxRequestBytes The size of a model request. The default is 32MB, or a sixteenth of the heap if that is less.
 * @param maxReplyBytes The size of a model's reply. The default is 128MB.
 * @param idleTimeout How long either side may stay silent. The default is 10m.
 * @param maxConnectionsPerRun How many connections a run may have open. The default is 512.
 */
public record GatewaySettings(
        @Nullable String address,
        @Nullable Secret tokenSecret,
        @Nullable String tokenSecretEnv,
        @Nullable Path tokenSecretFile,
        @Nullable String maxRequestBytes,
        @Nullable String maxReplyBytes,
        @Nullable String idleTimeout,
        @Nullable Integer maxConnectionsPerRun) {
    private static final Pattern ADDRESS = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[\\w.-]+):(\\d{1,5})");

    void applyTo(Rivumi.Builder builder, SettingPath at) {
        at.set("address", address, text -> builder.gatewayAddress(socketAddress(text)));
        SecretSources.find(at, "token-secret", tokenSecret, tokenSecretEnv, tokenSecretFile)
                .ifPresent(secret -> at.set("token-secret", secret.get().getBytes(UTF_8), builder::tokenSecret));
        GatewayLimits limits = GatewayLimits.defaults();
        limits = at.with(
                limits,
                "max-request-bytes",
                maxRequestBytes,
                (it, size) -> it.withMaxRequestBytes(Quantities.intBytes(size)));
        limits = at.with(
                limits, "max-reply-bytes", maxReplyBytes, (it, size) -> it.withMaxReplyBytes(Quantities.bytes(size)));
        limits = at.with(
                limits, "idle-timeout", idleTimeout, (it, time) -> it.withIdleTimeout(Quantities.duration(time)));
        builder.gatewayLimits(at.with(
                limits, "max-connections-per-run", maxConnectionsPerRun, GatewayLimits::withMaxConnectionsPerRun));
    }

    private static InetSocketAddress socketAddress(String text) {
        Matcher parts = ADDRESS.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("Give an address of this machine and a port, like 127.0.0.1:8787.");
        }
        return new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
    }
}
