package dev.rivumi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DemoCommandTest {
    @Test
    void fixesTheSampleWithoutCallingTheConfiguredModel() {
        try (ScriptedModel configured = ScriptedModel.start()) {
            Cli demo = Cli.run(variables(configured), "demo");

            assertThat(demo.status()).as(demo.toString()).isZero();
            assertThat(demo.err()).contains("The model is scripted", "src/stats.py");
            assertThat(demo.out())
                    .contains(
                            "diff --git a/src/stats.py",
                            "passed  python3 -m pytest -q",
                            "2 passed",
                            "completed: verified");
            assertThat(configured.requestCount()).isZero();
        }
    }

    @Test
    void liveCallsTheConfiguredModelAndTheSampleFailsUnfixed() throws Exception {
        try (ScriptedModel configured = ScriptedModel.start().otherwise(Reply.text("Nothing to do."))) {
            Cli demo = Cli.run(variables(configured), "demo", "--live", "--json", "--", "python3", "-c", """
                    import os, urllib.request
                    token = open(os.environ['RIVUMI_TOKEN_FILE']).read()
                    urllib.request.urlopen(urllib.request.Request(
                        os.environ['RIVUMI_GATEWAY_URL'] + '/chat/completions', b'{"model":"m","messages":[]}',
                        {'Authorization': 'Bearer ' + token, 'Content-Type': 'application/json'})).read()
                    """);

            assertThat(demo.status()).isOne();
            assertThat(demo.json().get("reason").asText()).isEqualTo("checks_failed");
            assertThat(configured.requestCount()).isOne();
        }
    }

    @Test
    void liveWithoutAModelSaysWhatToSet() {
        Cli demo = Cli.run(Map.of(), "demo", "--live");

        assertThat(demo.status()).isEqualTo(2);
        assertThat(demo.err()).contains("OPENAI_API_KEY", "OPENAI_MODEL");
    }

    private static Map<String, String> variables(ScriptedModel model) {
        return Map.of(
                "OPENAI_API_KEY",
                "made-up",
                "OPENAI_MODEL",
                "m",
                "OPENAI_BASE_URL",
                model.baseUrl().toString());
    }
}
