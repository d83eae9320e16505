package dev.rivumi.it.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.it.ForwardingProvider;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.CheckResult;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A host on the real local backend, whose agent runs the instruction as a shell script. */
final class ScriptedHost implements AutoCloseable {
    final Rivumi rivumi;
    private final AtomicInteger created = new AtomicInteger();

    ScriptedHost(Environment.Builder environment, List<Scenario> scenarios) {
        this(environment, scenarios, Agent.command("sh", "-ec", ". \"$RIVUMI_TASK_FILE\""));
    }

    ScriptedHost(Environment.Builder environment, List<Scenario> scenarios, Agent agent) {
        scenarios.forEach(scenario -> environment.allowCheck(scenario.check.toArray(String[]::new)));
        rivumi = Rivumi.builder()
                .backend(new ForwardingProvider(SandboxProviders.load("local")) {
                    @Override
                    public Sandbox create(SandboxSpec spec) {
                        created.incrementAndGet();
                        return super.create(spec);
                    }
                })
                .model(Model.openAi("made-up-key", "unused").withBaseUrl("http://127.0.0.1:9/v1"))
                .agent(agent)
                .environment(environment.build())
                .build();
    }

    RunRequest.Builder request(Scenario scenario) {
        RunRequest.Builder request = rivumi.request(":\n" + String.join("\n", scenario.edits))
                .allow(scenario.allowed.toArray(String[]::new))
                .check(scenario.check)
                .mayChangeTests(scenario.mayChangeTests)
                .checkTime(Duration.ofSeconds(scenario.checkSeconds));
        scenario.files.forEach(
                (path, text) -> request.file(SourceFile.text(path, text).withExecutable(text.startsWith("#!"))));
        return request;
    }

    /** Runs a scenario, and asserts its verdict. */
    RunResult run(Scenario scenario) {
        return expect(scenario, rivumi.run(request(scenario).build()));
    }

    /** Runs a scenario as an owner, asserts its verdict, and returns how many sandboxes that took. */
    int sandboxesFor(Scenario scenario, String owner) throws InterruptedException {
        created.set(0);
        expect(
                scenario,
                rivumi.submit(
                                request(scenario).build(),
                                SubmitOptions.defaults().withOwner(owner))
                        .await());
        return created.get();
    }

    static RunResult expect(Scenario scenario, RunResult result) {
        String said = result.message() + " " + result.warnings();
        assertThat(result.reason())
                .as(() -> scenario + ": " + said
                        + result.checks().stream().map(CheckResult::output).toList())
                .contains(scenario.reason);
        scenario.says.forEach(words -> assertThat(said).as(scenario.name).contains(words));
        return result;
    }

    @Override
    public void close() {
        rivumi.close();
    }
}
