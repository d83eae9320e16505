package dev.rivumi.examples.agent;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.agent.CommandHook;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An application's own agent, beside the sandbox: its model answers with shell commands until it is done. */
public final class ShellAgent implements Agent {
    private static final String PROTOCOL = "To run a shell command, reply with '$ ' and the command, and nothing else."
            + " Any other reply is your final answer.";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final CommandHook hook;

    public ShellAgent(CommandHook hook) {
        this.hook = hook;
    }

    // snippet run
    @Override
    public AgentOutcome run(AgentContext context) throws IOException, InterruptedException {
        Sandbox sandbox = hook.guard(context);
        List<Map<String, String>> messages = new ArrayList<>();
        messages.add(message("system", PROTOCOL));
        messages.add(message("user", context.instruction()));
        for (int step = 0; step < context.maxSteps(); step++) {
            String reply = ask(context, messages); // POST to context.gatewayUrl(), with context.token()
            if (!reply.startsWith("$ ")) {
                return AgentOutcome.answered(reply);
            }
            context.progress(reply);
            CommandResult result =
                    sandbox.run(Command.of("sh", "-c", reply.substring(2)).withMaxOutputBytes(16_000));
            messages.add(message("assistant", reply));
            messages.add(message("user", report(result)));
        }
        return AgentOutcome.failed("The model gave no answer within its steps.");
    }
    // end snippet

    private String ask(AgentContext context, List<Map<String, String>> messages)
            throws IOException, InterruptedException {
        byte[] body = JSON.writeValueAsBytes(Map.of("model", context.model(), "messages", messages));
        HttpRequest request = HttpRequest.newBuilder(URI.create(context.gatewayUrl() + "/chat/completions"))
                .header("Authorization", "Bearer " + context.token())
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        // The gateway caps the reply, and the runtime interrupts this thread at the deadline.
        HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
        if (response.statusCode() != 200) {
            throw new IOException("The model call failed with status " + response.statusCode() + ".");
        }
        return JSON.readTree(response.body()).at("/choices/0/message/content").asText();
    }

    private static String report(CommandResult result) {
        return "Exit code " + result.exitCode() + ".\n" + result.stdout().text()
                + result.stderr().text();
    }

    private static Map<String, String> message(String role, String content) {
        return Map.of("role", role, "content", content);
    }
}
