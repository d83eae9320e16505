package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.gateway.Egress;
import dev.rivumi.request.CheckTemplate;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.CheckResult;
import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Usage;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.sandbox.FakeProgram;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LifecycleTest extends HostFixture {
    @Test
    void aCommandAgentFindsWhatWasPromisedAndItsPatchIsCheckedInAFreshSandbox() {
        provider.onCommand("agent", process -> {
            String token = process.files().text(process.variables().get("RIVUMI_TOKEN_FILE"));
            assertThat(process.files().text(process.variables().get("RIVUMI_TASK_FILE")))
                    .isEqualTo("Fix it.");
            assertThat(process.variables()).containsEntry("RIVUMI_MODEL", "m");
            assertThat(process.variables().toString()).doesNotContain(token);
            assertThat(callModel(URI.create(process.variables().get("RIVUMI_GATEWAY_URL")), token))
                    .isEqualTo(200);
            process.files().write("src/a.txt", "fixed\n");
            process.files().write("scratch.txt", "notes\n");
            process.print("thinking\nall done\n");
            return 0;
        });
        provider.onCommand("python3", process -> {
            if (process.files().text("src/a.txt").equals("fixed\n")) {
                assertThat(provider.alive())
                        .as("the agent's sandbox is gone")
                        .noneMatch(sandbox -> sandbox.files().exists("scratch.txt"));
            }
            assertThat(process.files().exists("scratch.txt")).isFalse();
            assertThat(process.files().exists("/run/rivumi/token")).isFalse();
            process.print(process.files().text("src/a.txt"));
            return 0;
        });
        Rivumi rivumi = start(Agent.command("agent"));

        RunHandle run = rivumi.submit(request(rivumi).check(PYTEST).build());
        RunResult result = run.await();

        assertThat(result.reason()).as(result.toString()).contains(RunReason.VERIFIED);
        assertThat(result.patch()).contains("-broken\n+fixed\n");
        assertThat(result.droppedFiles()).containsExactly("scratch.txt");
        assertThat(result.answer()).isEqualTo("thinking\nall done");
        assertThat(result.checks()).containsExactly(CheckResult.of(List.of(PYTEST), 0, "fixed\n"));
        assertThat(result.usage()).isEqualTo(Usage.of(1, 10, 2));
        assertThat(result.protections()).contains("egress_denied");
        assertThat(result.cleanup()).isEqualTo(new Cleanup(true, true));
        assertThat(provider.alive()).isEmpty();
        assertThat(rivumi.find(run.id()).orElseThrow().current()).isEqualTo(result);
        assertThat(events(run))
                .extracting(RunEvent::type)
                .containsExactly(
                        "queued",
                        "started",
                        "sandbox_ready",
                        "agent_started",
                        "model_call",
                        "agent_finished",
                        "patch_ready",
                        "sandbox_ready",
                        "check_started",
                        "check_finished",
                        "finished");
    }

    @Test
    void aRunWithoutChecksIsUncheckedAndOneWithoutAllowedPathsKeepsOnlyTheAnswer() {
        Rivumi rivumi = start(FIXER);

        RunResult result =
                rivumi.run(rivumi.request("Explain.").file("src/a.txt", "x").build());

        assertThat(result.reason()).contains(RunReason.UNCHECKED);
        assertThat(result.answer()).isEqualTo("done");
        assertThat(result.patch()).isEmpty();
        assertThat(provider.sandboxes()).hasSize(1);
    }

    @Test
    void aFailedCheckKeepsThePatchAndDoesNotHideTheOthers() {
        provider.onCommand(List.of(PYTEST), FakeProgram.exit(1, "1 failed"));
        Rivumi rivumi = start(FIXER);

        RunResult result = rivumi.run(request(rivumi)
                .check(PYTEST)
                .check("python3", "-m", "unittest", "discover")
                .build());

        assertThat(result.reason()).contains(RunReason.CHECKS_FAILED);
        assertThat(result.message()).contains("python3 -m pytest -q", "code 1");
        assertThat(result.checks()).extracting(CheckResult::exitCode).containsExactly(1, 0);
        assertThat(result.changedFiles()).containsExactly("src/a.txt");
    }

    @Test
    void aChangeOutsideTheAllowedPathsFailsBeforeAnyCheck() {
        Rivumi rivumi = start(FIXER);

        RunResult result = rivumi.run(rivumi.request("Fix it.")
                .file("src/a.txt", "x")
                .allow("docs/**")
                .check(PYTEST)
                .build());

        assertThat(result.reason()).contains(RunReason.CHANGE_NOT_ALLOWED);
        assertThat(result.message()).contains("src/a.txt");
        assertThat(provider.sandboxes())
                .filteredOn(sandbox -> sandbox.files().exists("src/a.txt")
                        && sandbox.files().text("src/a.txt").equals("fixed\n"))
                .singleElement()
                .matches(agents -> agents.commands().isEmpty());
    }

    @Test
    void twoRunsOnOneInstanceEachTouchOnlyTheirOwnSandboxAndToken() throws Exception {
        Turnstile agent = new Turnstile();
        Rivumi rivumi = start(agent);
        RunHandle runA = rivumi.submit(request(rivumi).build());
        Turnstile.Visit a = agent.next();
        RunHandle runB = rivumi.submit(request(rivumi).build());
        Turnstile.Visit b = agent.next();

        a.context().sandbox().write(List.of(SandboxFile.of("src/only-a.txt", "a\n")));
        assertThat(callModel(a.context())).isEqualTo(200);
        a.release();
        assertThat(runA.await().changedFiles()).containsExactly("src/a.txt", "src/only-a.txt");

        assertThat(callModel(a.context())).isGreaterThanOrEqualTo(400);
        assertThatThrownBy(() -> a.context().sandbox().killAll()).isInstanceOf(SandboxException.class);
        assertThat(callModel(b.context())).isEqualTo(200);
        assertThat(callModel(b.context())).isEqualTo(200);
        assertThat(runB.current().usage().modelRequests()).isEqualTo(2);
        b.release();
        assertThat(runB.await().changedFiles()).containsExactly("src/a.txt");
        assertThat(runA.await().usage().modelRequests()).isEqualTo(1);
    }

    @Test
    void oneInstanceRunsACheckWithEachValueOfItsParameter() {
        provider.onCommand("lint", FakeProgram.exit(0, ""));
        CheckTemplate oneRule = CheckTemplate.of(List.of("lint", "--rule=NAME"), "NAME", "\\w+");
        Rivumi rivumi = start(host(FIXER)
                .environment(Environment.builder().allowCheck(oneRule).build()));

        for (String rule : List.of("--rule=one", "--rule=two")) {
            assertThat(rivumi.run(request(rivumi).check("lint", rule).build()).checks())
                    .extracting(CheckResult::argv)
                    .containsExactly(List.of("lint", rule));
        }
    }

    @Test
    void aSetUpRunsAgainWhenItsImagesTagHasMoved() {
        AtomicReference<String> digest = new AtomicReference<>("sha256:one");
        AtomicInteger setUps = new AtomicInteger();
        provider.onCommand("install", process -> {
            setUps.incrementAndGet();
            return 0;
        });
        Rivumi rivumi = start(host(FIXER)
                .backend(withImage(digest))
                .environment(Environment.builder().setup(Setup.of("install")).build()));

        rivumi.run(request(rivumi).build());
        rivumi.run(request(rivumi).build());
        assertThat(setUps).hasValue(1);

        digest.set("sha256:two");
        assertThat(rivumi.run(request(rivumi).build()).imageDigest()).contains("sha256:two");
        assertThat(setUps).hasValue(2);
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void aBaselineThatMustFailFirstIsRememberedUntilItsImagesTagHasMoved() {
        AtomicReference<String> digest = new AtomicReference<>("sha256:one");
        AtomicInteger baselines = new AtomicInteger();
        provider.onCommand(
                "python3",
                process -> process.files().text("src/a.txt").equals("fixed\n") ? 0 : baselines.incrementAndGet());
        Rivumi rivumi = start(host(FIXER).backend(withImage(digest)));
        RunRequest request = request(rivumi).check(PYTEST).mustFailFirst().build();

        rivumi.run(request);
        assertThat(rivumi.run(request).reason()).contains(RunReason.VERIFIED);
        assertThat(baselines).hasValue(1);

        digest.set("sha256:two");
        assertThat(rivumi.run(request).reason()).contains(RunReason.VERIFIED);
        assertThat(baselines).hasValue(2);
        assertThat(provider.alive()).isEmpty();
    }

    private SandboxProvider withImage(AtomicReference<String> digest) {
        return aroundSandboxes(
                (method, arguments, real) -> method.equals("imageDigest") ? Optional.of(digest.get()) : real.call());
    }

    @Test
    void manyThreadsShareOneInstance() {
        Rivumi rivumi = start(context -> {
            context.sandbox().write(List.of(SandboxFile.of("src/a.txt", context.instruction() + "\n")));
            return AgentOutcome.answered("");
        });

        List<RunHandle> runs = IntStream.range(0, 40)
                .parallel()
                .mapToObj(i ->
                        rivumi.submit(request(rivumi, "run " + i).check(PYTEST).build()))
                .toList();

        for (int i = 0; i < runs.size(); i++) {
            assertThat(runs.get(i).await().reason()).contains(RunReason.VERIFIED);
            assertThat(runs.get(i).await().patch()).contains("+run " + i + "\n");
        }
        assertThat(provider.sandboxes())
                .as("two each, and baselines until one is cached")
                .hasSizeBetween(81, 120);
    }

    @Test
    void onlyTheAgentsSandboxGetsWhatTheAgentAskedFor() {
        Rivumi rivumi = start(new Agent() {
            @Override
            public void prepare(AgentSetup setup) {
                assertThat(setup.backend()).isEqualTo("fake");
                assertThat(setup.canMount()).isTrue();
                assertThat(setup.hasImage()).isFalse();
                setup.sandbox().mount(Mount.readOnly(Path.of("tool"), "/opt/tool"));
            }

            @Override
            public AgentOutcome run(AgentContext context) throws Exception {
                return FIXER.run(context);
            }
        });

        rivumi.run(request(rivumi).check(PYTEST).build());

        assertThat(provider.sandboxes())
                .map(FakeSandbox::spec)
                .map(spec -> spec.mounts().size())
                .containsExactlyInAnyOrder(1, 0, 0);
    }

    @Test
    void everySandboxOfAnEnvironmentWithEgressIsPointedAtTheProxy() {
        Environment connected = Environment.builder()
                .egress(Egress.none().withHost("127.0.0.1:1"))
                .build();
        Rivumi rivumi = start(host(Agent.command("python3")).environment(connected));

        provider.onCommand(List.of(PYTEST), FakeProgram.exit(1, ""));

        rivumi.run(request(rivumi).check(PYTEST).mustFailFirst().build());
        rivumi.openSandbox().run(Command.of("python3"));

        assertThat(provider.sandboxes())
                .map(sandbox -> sandbox.commands().get(0).variables())
                .hasSize(4)
                .allSatisfy(variables -> assertThat("localhost,"
                                + URI.create(variables.getOrDefault("https_proxy", ""))
                                        .getAuthority())
                        .isEqualTo(variables.get("no_proxy")));
    }

    @Test
    void aListenerThatThrowsOrHangsHarmsNeitherTheRunNorAnotherListener() {
        CountDownLatch never = new CountDownLatch(1);
        List<RunEvent> heard = new CopyOnWriteArrayList<>();
        Rivumi rivumi = start(host(FIXER)
                .listener(event -> {
                    try {
                        never.await();
                    } catch (InterruptedException e) {
                        Thread.currentThread().interrupt();
                    }
                })
                .listener(event -> {
                    heard.add(event);
                    throw new AssertionError("a listener's bug");
                }));

        RunHandle run = rivumi.submit(request(rivumi).build());

        assertThat(run.await().reason()).contains(RunReason.UNCHECKED);
        await().untilAsserted(() -> assertThat(heard).isEqualTo(events(run)));
        never.countDown();
    }

    @Test
    void aFloodOfProgressIsBoundedAndLeavesNoGap() {
        Rivumi rivumi = start(context -> {
            for (int i = 0; i < 20_000; i++) {
                context.progress(i == 0 ? "x".repeat(1_000_000) : "step " + i);
            }
            return AgentOutcome.answered("");
        });

        List<RunEvent> events = events(rivumi.submit(request(rivumi).build()));

        assertThat(events).hasSizeBetween(2_000, 2_020);
        assertThat(events).allMatch(event -> event.message().length() < 1_100);
        assertThat(events)
                .extracting(RunEvent::sequence)
                .isEqualTo(LongStream.rangeClosed(1, events.size()).boxed().toList());
        assertThat(events).extracting(RunEvent::type).endsWith("agent_finished", "patch_ready", "finished");
    }
}
