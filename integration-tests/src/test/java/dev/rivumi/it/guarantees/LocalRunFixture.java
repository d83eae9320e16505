package dev.rivumi.it.guarantees;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AutoClose;

/** Whole runs on the real local backend, with only the model scripted. */
abstract class LocalRunFixture {
    /** Python that defines {@code call}, which asks the gateway and returns the status and all that came back. */
    static final String GATEWAY_CLIENT = """
            import json, os, urllib.error, urllib.request
            def call(token=None, model=None):
                token = token or open(os.environ['RIVUMI_TOKEN_FILE']).read()
                body = {'model': model or os.environ['RIVUMI_MODEL'], 'max_tokens': 100,
                        'messages': [{'role': 'user', 'content': 'hi'}]}
                request = urllib.request.Request(
                    os.environ['RIVUMI_GATEWAY_URL'] + '/chat/completions', json.dumps(body).encode(),
                    {'Authorization': 'Bearer ' + token, 'Content-Type': 'application/json'})
                try:
                    reply = urllib.request.urlopen(request, timeout=60)
                except urllib.error.HTTPError as refusal:
                    reply = refusal
                return reply.status, str(reply.headers) + reply.read().decode()
            """;

    final String key = "sk-" + UUID.randomUUID();

    @AutoClose
    final ScriptedModel model = ScriptedModel.start().requireKey(key).otherwise(Reply.text("Hello."));

    @AutoClose
    final WatchedProvider provider = new WatchedProvider();

    Rivumi.Builder host(Agent agent) {
        return Rivumi.builder()
                .backend(provider)
                .model(Model.openAi(key, "pinned").withBaseUrl(model.baseUrl().toString()))
                .agent(agent);
    }

    RunResult run(Agent agent) {
        return run(host(agent), request -> request);
    }

    static RunResult run(Rivumi.Builder host, UnaryOperator<RunRequest.Builder> adjust) {
        try (Rivumi rivumi = host.build()) {
            return rivumi.run(adjust.apply(request(rivumi)).build());
        }
    }

    static RunRequest.Builder request(Rivumi rivumi) {
        return rivumi.request("Make the tests pass.")
                .file("src/calc.py", "def add(a, b):\n    return a - b\n")
                .file("test_calc.py", "from src.calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n")
                .allow("src/**");
    }

    static Agent shell(String script) {
        return Agent.command("sh", "-c", script);
    }

    static Agent python(String script) {
        return Agent.command("python3", "-c", GATEWAY_CLIENT + script);
    }

    /** The control of a confinement test: what the same probe prints outside any sandbox. */
    static String unconfined(Map<String, String> variables, List<String> argv) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(argv).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().put("PATH", "/usr/bin:/bin");
        builder.environment().putAll(variables);
        return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
    }

    static void assertEnded(RunResult result, RunReason reason) {
        assertThat(result.reason())
                .as(() -> result.message() + " " + result.agent())
                .contains(reason);
    }
}
