package dev.rivumi.examples.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.examples.sandbox.ScriptRunner;
import dev.rivumi.testkit.RivumiExtension;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import dev.rivumi.testkit.sandbox.FakeProvider;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(RivumiExtension.class)
class FakesTest {
    // snippet provider
    @Test
    void survivesALostReply(FakeProvider provider) {
        provider.inject(ProviderFault.CREATE_LOSES_REPLY, 1).onCommand("sh", process -> {
            process.files().write("report.txt", "saw " + process.files().text("table.csv"));
            return 0;
        });
        ScriptRunner runner = new ScriptRunner(provider);

        assertThat(runner.report("any script", "a,1")).startsWith("No report");
        assertThat(runner.report("any script", "a,1")).isEqualTo("saw a,1");
    }
    // end snippet

    @Test
    void talksToAScriptedModel(ScriptedModel model) throws Exception {
        // snippet model
        model.requireKey("test-key")
                .enqueue(
                        Reply.error(429, "Slow down.").withHeader("retry-after", "1"),
                        Reply.toolCall("read_file", Map.of("path", "calc.py")),
                        Reply.from(request -> Reply.text("I am " + request.model() + ".")));
        URI baseUrl = model.baseUrl();
        // end snippet

        HttpRequest request = HttpRequest.newBuilder(URI.create(baseUrl + "/chat/completions"))
                .header("Authorization", "Bearer test-key")
                .POST(HttpRequest.BodyPublishers.ofString("{\"model\": \"m\"}"))
                .build();
        HttpClient client = HttpClient.newHttpClient();
        for (String expected : List.of("Slow down.", "read_file", "I am m.")) {
            assertThat(client.send(request, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains(expected);
        }
    }
}
