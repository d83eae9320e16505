package dev.rivumi.sandbox.cloudflare;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.cloudflare.WorkerClient.Tries;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import okhttp3.HttpUrl;

/** Refuses a deployment that is stale, has no API key or is open to the internet. */
final class DeploymentCheck {
    static final String SCRIPT = "backends/cloudflare/worker/deploy";
    static final String REDEPLOY = "Run " + SCRIPT + " from this version of Rivumi.";

    /** The hash of the Worker's sources when this jar was built. */
    static final String BUILD = readBuild();

    private DeploymentCheck() {}

    /** Asked before every sandbox, since a Worker can be redeployed at any time. */
    static void check(WorkerClient worker, CloudflareSettings settings) {
        try {
            JsonNode report = report(worker);
            checkBuild(worker, report);
            checkRefusesStrangers(worker);
            checkEgress(worker, report, settings.gatewayUrl());
        } catch (IOException e) {
            throw SandboxException.unavailable(
                    "Cannot reach the Worker at " + settings.url() + ": " + worker.describe(e) + ".",
                    "Check the 'url' setting and the network.");
        }
    }

    private static void checkBuild(WorkerClient worker, JsonNode report) {
        String build = report.path("build").asText("unknown");
        if (!build.equals(BUILD)) {
            throw SandboxException.unavailable(
                    "The Worker is stale: its build is " + worker.quote(build) + ", and this library's is " + BUILD
                            + ".",
                    REDEPLOY);
        }
    }

    private static JsonNode report(WorkerClient worker) throws IOException {
        try {
            return worker.call(worker.request(worker.url("deployment")), Tries.FEW);
        } catch (ErrorResponse error) {
            if (error.has("no_api_key")) {
                throw noApiKey();
            } else if (error.status() == 401) {
                throw SandboxException.unavailable(
                        "The Worker refused the API key.",
                        "Use the key that it was deployed with, or deploy it again.");
            } else if (error.status() == 404) {
                throw SandboxException.unavailable("The 'url' setting does not lead to Rivumi's Worker.", REDEPLOY);
            }
            throw error;
        }
    }

    private static void checkRefusesStrangers(WorkerClient worker) throws IOException {
        try {
            worker.call(worker.request(worker.url("deployment")).removeHeader("Authorization"), Tries.FEW);
        } catch (ErrorResponse error) {
            if (error.status() == 401) {
                return;
            }
            throw error;
        }
        throw noApiKey();
    }

    private static void checkEgress(WorkerClient worker, JsonNode report, Optional<HttpUrl> gatewayUrl) {
        if (report.path("internet").asBoolean(true)) {
            throw SandboxException.unavailable("The Worker's containers are open to the internet.", REDEPLOY);
        }
        String deployed = report.path("gatewayUrl").asText("");
        boolean agreed =
                gatewayUrl.map(url -> url.equals(HttpUrl.parse(deployed))).orElse(deployed.isEmpty());
        if (!agreed) {
            throw SandboxException.unavailable(
                    "The Worker lets containers reach " + (deployed.isEmpty() ? "no gateway" : worker.quote(deployed))
                            + ", but the 'gateway-url' setting is "
                            + gatewayUrl.map(HttpUrl::toString).orElse("not set") + ".",
                    "Change the setting, or the --gateway-url of " + SCRIPT + ".");
        }
    }

    private static SandboxException noApiKey() {
        return SandboxException.unavailable(
                "The Worker has no API key.", "Set " + CloudflareSettings.KEY_VARIABLE + ". " + REDEPLOY);
    }

    private static String readBuild() {
        try (InputStream in = DeploymentCheck.class.getResourceAsStream("build-id")) {
            Objects.requireNonNull(in, "The Worker's build id is missing. Build rivumi-sandbox-cloudflare with Maven.");
            return new String(in.readAllBytes(), US_ASCII).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
