package dev.rivumi.examples.gateway;

import dev.rivumi.gateway.Gateway;
import dev.rivumi.gateway.InMemoryLedger;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Prices;
import dev.rivumi.token.RunClaims;
import dev.rivumi.token.RunToken;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenSigner;
import dev.rivumi.token.TokenVerifier;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.UUID;

/** Lends a model to an agent that the application runs itself, without lending the key. */
public final class OwnSandbox {
    /** Runs an agent somewhere that can reach the gateway, and returns when it is done. */
    @FunctionalInterface
    public interface Launcher {
        void run(URI baseUrl, RunToken token) throws IOException, InterruptedException;
    }

    private OwnSandbox() {}

    public static Model describeModel(String apiKey, String baseUrl) {
        // snippet model
        return Model.openAi(apiKey, "qwen3-coder")
                .withBaseUrl(baseUrl)
                .withOutputCap(8_000)
                .withPrices(Prices.perMillionTokens(new BigDecimal("0.50"), new BigDecimal("2")));
        // end snippet
    }

    /** Returns what the agent used. */
    public static InMemoryLedger.Account runAgent(Model model, Launcher launcher)
            throws IOException, InterruptedException {
        // snippet standalone
        SigningKey key = SigningKey.generate("k1");
        InMemoryLedger ledger = new InMemoryLedger();
        String runId = UUID.randomUUID().toString();
        RunClaims claims = RunClaims.builder()
                .audience("gateway")
                .runId(runId)
                .model(model.name())
                .build();
        RunToken token = TokenSigner.builder(key).build().sign(claims, Duration.ofMinutes(10));

        try (Gateway gateway = Gateway.builder()
                        .model(model)
                        .tokenVerifier(TokenVerifier.builder("gateway").key(key).build())
                        .ledger(ledger)
                        .start();
                // Twenty requests and 200,000 tokens. Closing the account revokes the token.
                InMemoryLedger.Account account = ledger.activate(runId, claims.attempt(), 20, 200_000)) {
            launcher.run(gateway.url(), token);
            return account;
        }
        // end snippet
    }
}
