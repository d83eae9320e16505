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
final class Deployment {
    static final String SCRIPT = "backends/cloudflare/worker/deploy";
    static final String REDEPLOY = "Run " + SCRIPT + " from this version of Rivumi.";

    /** The hash of the Worker's sources when this jar was built. */
    static final String BUILD = readBuild();

    private static final String ROUTE = "rivumi/deployment";

    private Deployment() {}

    /** Asked before every sandbox, since a Worker can be redeployed at any time. */
    static void check(WorkerClient worker, Settings settings) throws IOException {
        JsonNode report = report(worker);
        String build = report.path("build").asText("unknown");
        if (!build.equals(BUILD)) {
            throw Unavailable.because(
                    "The Worker is stale: its build is " + worker.quote(build) + ", and this library's is " + BUILD
                            + ".",
                    REDEPLOY);
        }
        checkRefusesStrangers(worker);
        checkEgress(worker, report.path("egress"), settings.gatewayUrl());
    }

    private static JsonNode report(WorkerClient worker) throws IOException {
        try {
            return worker.call(worker.request(ROUTE), Tries.FEW);
        } catch (Refusal refusal) {
            if (refusal.has("no_api_key")) {
                throw noApiKey();
            } else if (refusal.status() == 401) {
                throw Unavailable.because(
                        "The Worker refused the API key.",
                        "Use the key that it was deployed with, or deploy it again.");
            } else if (refusal.status() == 404) {
                throw Unavailable.because(
                        "The 'url' setting does not lead to Rivumi's Worker; the stock bridge is not enough.",
                        REDEPLOY);
            }
            throw refusal;
        }
    }

    private static void checkRefusesStrangers(WorkerClient worker) throws IOException {
        try {
            worker.call(worker.request(ROUTE).removeHeader("Authorization"), Tries.FEW);
        } catch (Refusal refusal) {
            if (refusal.status() == 401) {
                return;
            }
            throw refusal;
        }
        throw noApiKey();
    }

    private static void checkEgress(WorkerClient worker, JsonNode egress, Optional<HttpUrl> gatewayUrl) {
        JsonNode hosts = egress.path("hosts");
        if (egress.path("internet").asBoolean(true) || !hosts.isArray() || !hosts.isEmpty()) {
            throw Unavailable.because(
                    "The Worker's containers are open to the internet: " + worker.quote(egress.toString()) + ".",
                    REDEPLOY);
        }
        String deployed = egress.path("gatewayUrl").asText("");
        boolean agreed =
                gatewayUrl.map(url -> url.equals(HttpUrl.parse(deployed))).orElse(deployed.isEmpty());
        if (!agreed) {
            throw Unavailable.because(
                    "The Worker lets containers reach " + (deployed.isEmpty() ? "no gateway" : worker.quote(deployed))
                            + ", but the 'gateway-url' setting is "
                            + gatewayUrl.map(HttpUrl::toString).orElse("not set") + ".",
                    "Change the setting, or the --gateway-url of " + SCRIPT + ".");
        }
    }

    private static SandboxException noApiKey() {
        return Unavailable.because("The Worker has no API key.", "Set " + Settings.KEY_VARIABLE + ". " + REDEPLOY);
    }

    private static String readBuild() {
        try (InputStream in = Deployment.class.getResourceAsStream("build-id")) {
            Objects.requireNonNull(in, "The Worker's build id is missing. Build rivumi-sandbox-cloudflare with Maven.");
            return new String(in.readAllBytes(), US_ASCII).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
