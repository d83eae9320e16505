package dev.rivumi.agent;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.AgentSetup;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** An application on the real local backend and the real gateway. Only the model is scripted. */
final class AgentFixture implements AutoCloseable {
    static final String KEY = "made-up-provider-key";
    static final Reply DONE = Reply.text("Done.");

    final ScriptedModel model = ScriptedModel.start().requireKey(KEY);
    final List<String> progress = new CopyOnWriteArrayList<>();
    final List<RunEvent> events = new CopyOnWriteArrayList<>();
    Model.Api api = Model.Api.OPENAI;
    UnaryOperator<Model> settings = UnaryOperator.identity();
    String modelName = "scripted";
    Egress egress = Egress.none();

    static Reply command(String command) {
        return Reply.toolCall("run_command", Map.of("command", command));
    }

    /** Returns an agent that prepares as the first does, and then runs as the second. */
    static Agent around(Agent agent, Agent run) {
        return preparing(agent::prepare, run);
    }

    static Agent preparing(Consumer<AgentSetup> prepare, Agent run) {
        return new Agent() {
            @Override
            public void prepare(AgentSetup setup) {
                prepare.accept(setup);
            }

            @Override
            public AgentOutcome run(AgentContext context) throws Exception {
                return run.run(context);
            }
        };
    }

    RunResult run(Agent agent, Reply... script) {
        return run(agent, request -> request.allow("**"), script);
    }

    RunResult run(Agent agent, UnaryOperator<RunRequest.Builder> request, Reply... script) {
        return run(agent, "Do the thing.", request, script);
    }

    RunResult run(Agent agent, String instruction, UnaryOperator<RunRequest.Builder> request, Reply... script) {
        model.enqueue(script);
        try (Rivumi rivumi = builder(agent).build()) {
            RunRequest.Builder start =
                    rivumi.request(instruction).file("note.txt", "old\n").wallTime(Duration.ofMinutes(4));
            return rivumi.run(request.apply(start).build(), event -> {
                events.add(event);
                if (event.type().equals(RunEvent.AGENT_PROGRESS)) {
                    progress.add(event.message());
                }
            });
        }
    }

    Rivumi.Builder builder(Agent agent) {
        Model offered = api == Model.Api.OPENAI
                ? Model.openAi(KEY, modelName).withBaseUrl(model.baseUrl().toString())
                : Model.anthropic(KEY, modelName).withBaseUrl(model.origin().toString());
        return Rivumi.builder()
                .model(settings.apply(offered))
                .agent(agent)
                .policy(RequestPolicy.builder().allowCheck("sh", "check.sh").build())
                .environment(Environment.builder().egress(egress).build());
    }

    /** Returns the results of all tool calls so far. */
    List<String> toolResults() {
        return model.requests().get(model.requestCount() - 1).toolResults();
    }

    @Override
    public void close() {
        model.close();
    }
}
