package dev.rivumi.sandbox.cloudflare;

import static dev.rivumi.sandbox.guest.backend.BackendSettings.require;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.guest.backend.BackendSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** The backend's settings; docs/backends/cloudflare.md explains each. Not a record, which would print the key. */
final class CloudflareSettings {
    static final String KEY_VARIABLE = "RIVUMI_CLOUDFLARE_API_KEY";

    private static final List<String> NAMES = List.of("url", "api-key", "gateway-url", "destroy-timeout");
    private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "::1");

    private final @Nullable HttpUrl url;
    private final @Nullable HttpUrl gatewayUrl;
    private final String apiKey;
    private final Duration destroyTimeout;

    CloudflareSettings(Map<String, String> values, @Nullable String keyVariable) {
        BackendSettings settings = BackendSettings.of(CloudflareProvider.NAME, values, NAMES);
        url = url(settings, "url");
        require(url == null || url.isHttps() || LOOPBACK.contains(url.host()), "url", "HTTPS, or HTTP on loopback");
        gatewayUrl = url(settings, "gateway-url");
        require(
                gatewayUrl == null
                        || (gatewayUrl.isHttps() && gatewayUrl.encodedPath().endsWith("/v1")),
                "gateway-url",
                "HTTPS and end in /v1");
        apiKey = settings.text("api-key")
                .orElse(keyVariable == null ? "" : keyVariable)
                .strip();
        require(apiKey.matches("[!-~]*"), "api-key", "printable ASCII without spaces");
        destroyTimeout = settings.seconds("destroy-timeout", 20);
    }

    HttpUrl url() {
        if (url == null) {
            throw SandboxException.unavailable(
                    "The cloudflare backend has no 'url' setting.",
                    "Deploy the Worker with " + DeploymentCheck.SCRIPT + ", and set 'url' to its address.");
        }
        return url;
    }

    String apiKey() {
        if (apiKey.isEmpty()) {
            throw SandboxException.unavailable(
                    "The cloudflare backend has no API key.",
                    "Set " + KEY_VARIABLE
                            + ", or the 'api-key' setting, to the key that the Worker was deployed with.");
        }
        return apiKey;
    }

    Optional<HttpUrl> gatewayUrl() {
        return Optional.ofNullable(gatewayUrl);
    }

    Duration destroyTimeout() {
        return destroyTimeout;
    }

    private static @Nullable HttpUrl url(BackendSettings settings, String name) {
        String value = settings.text(name).orElse(null);
        if (value == null) {
            return null;
        }
        HttpUrl url = HttpUrl.parse(value);
        require(url != null && value.matches("[^@?#]*"), name, "a URL with no user, query or fragment");
        return url;
    }
}
