package dev.rivumi.examples.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.InMemoryLedger;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Route;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

class GatewayExamplesTest {
    @Test
    void anAgentWithOnlyATokenReachesTheModel() throws Exception {
        try (ScriptedModel provider =
                ScriptedModel.start(Reply.text("Hello.").withUsage(12, 3)).requireKey("real-key")) {
            Model model =
                    OwnSandbox.describeModel("real-key", provider.baseUrl().toString());

            InMemoryLedger.Account used = OwnSandbox.runAgent(model, (baseUrl, token) -> {
                HttpRequest request = HttpRequest.newBuilder(URI.create(baseUrl + "/chat/completions"))
                        .header("Authorization", "Bearer " + token.reveal())
                        .POST(HttpRequest.BodyPublishers.ofString("{\"messages\":[]}"))
                        .build();
                assertThat(HttpClient.newHttpClient()
                                .send(request, HttpResponse.BodyHandlers.ofString())
                                .body())
                        .contains("Hello.");
            });

            assertThat(used.requests()).isEqualTo(1);
            assertThat(used.outputTokens()).isEqualTo(3);
            assertThat(used.cost()).isEqualByComparingTo("0.000012");
        }
    }

    @Test
    void theEgressHasItsRoutesAndHosts() {
        Egress egress = CompanyEgress.describe(() -> "password", () -> "token").egress();

        assertThat(egress.routes()).extracting(Route::path).containsExactly("/routes/libs/", "/routes/npm/");
        assertThat(egress.hosts()).containsExactly("docs.example.com:443", "*.files.example.com:443");
    }
}
