package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuildAndCloseTest extends HostFixture {
    @TempDir
    Path folder;

    @Test
    void anUnusableBackendIsRefusedWithCauseAndRemedyBeforeAnythingIsAllocated() {
        provider.inject(ProviderFault.UNAVAILABLE);

        assertThatThrownBy(host(FIXER).stateFolder(folder)::build)
                .isInstanceOf(SandboxException.class)
                .hasMessageContainingAll("told to be unavailable", "heal()");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aRequiredProtectionThatIsMissingIsRefusedAndNoAgentCanWaiveIt() {
        provider.declare(Protection.requiredByDefault());
        Agent waiver = new Agent() {
            @Override
            public void prepare(AgentSetup setup) {
                setup.sandbox().allowWithout(Protection.LANDLOCK);
            }

            @Override
            public AgentOutcome run(AgentContext context) {
                return AgentOutcome.answered("");
            }
        };
        Environment strict = Environment.builder("strict")
                .sandbox(SandboxSpec.builder().require(Protection.LANDLOCK).build())
                .build();

        assertThatThrownBy(host(waiver).environment(strict)::build).hasMessageContainingAll("'strict'", "landlock");
        assertThat(provider.sandboxes()).isEmpty();
    }

    @Test
    void contradictorySettingsAreRefusedWithTheirRemedy() throws Exception {
        RequestPolicy unknownModel =
                RequestPolicy.builder().models(List.of("other")).build();
        SandboxSpec overWorkspace =
                SandboxSpec.builder().mount(Mount.writableWorkspace(folder)).build();
        Path file = Files.writeString(folder.resolve("file"), "");
        Files.writeString(folder.resolve("rivumi.db"), "This is somebody's text, and no database.");

        assertThatThrownBy(Rivumi.builder()::build).hasMessageContaining("rivumi-sandbox-local");
        assertThatThrownBy(Rivumi.builder().backend(provider).agent(FIXER)::build)
                .hasMessageContaining("needs a model");
        assertThatThrownBy(host(FIXER).policy(unknownModel)::build).hasMessageContaining("'other'");
        assertThatThrownBy(() -> Environment.builder().sandbox(overWorkspace)).hasMessageContaining("workspace");
        assertThatThrownBy(host(FIXER).stateFolder(file)::build).hasMessageContaining("Name a folder");
        assertThatThrownBy(host(FIXER).stateFolder(folder)::build).hasMessageContaining("not a database");
        assertThat(folder.resolve("rivumi.db")).content().startsWith("This is somebody's");
    }

    @Test
    void aRequestPicksOnlyAmongTheOperatorsModelsEnvironmentsAndChecks() {
        Environment big = Environment.builder("big")
                .sandbox(SandboxSpec.builder().maxProcesses(999).build())
                .allowCheck("python3", "big.py")
                .build();
        Rivumi rivumi = start(host(context -> AgentOutcome.answered(context.model() + " in " + context.environment()))
                .model(Model.anthropic(KEY, "second")
                        .withBaseUrl(model.baseUrl().toString()))
                .environment(big));
        RunRequest lax = RequestValidator.of(RequestPolicy.defaults().leftToServer())
                .request("Fix it.")
                .check("python3", "big.py")
                .build();

        assertThatThrownBy(() -> rivumi.submit(lax)).hasMessageContaining("check_argv_not_allowed");
        assertThat(rivumi.list(RunQuery.all()).runs()).isEmpty();
        assertThat(provider.sandboxes()).isEmpty();
        assertThat(rivumi.run(lax.toBuilder().environment("big").model("second").build())
                        .answer())
                .isEqualTo("second in big");
        assertThat(provider.sandboxes())
                .hasSize(2)
                .allMatch(sandbox -> sandbox.spec().maxProcesses() == 999);
    }

    @Test
    void aStateFolderMayHaveAnyNameAndItsFilesArePrivate() throws Exception {
        Path state = folder.resolve("new/a b?c=d#e%20");
        Rivumi rivumi = start(host(FIXER).stateFolder(state));

        rivumi.run(request(rivumi).build());

        await().until(() -> Files.exists(state.resolve("rivumi.db-reserve")));
        try (Stream<Path> files = Files.list(state)) {
            assertThat(files.toList())
                    .hasSize(4)
                    .allSatisfy(file -> assertThat(Files.getPosixFilePermissions(file))
                            .isEqualTo(PosixFilePermissions.fromString("rw-------")));
        }
    }

    @Test
    void closeWorksOffATemporaryStoreAndLeavesNoThreadOrFile() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        String tmp = System.setProperty("java.io.tmpdir", folder.toString());
        try {
            Rivumi rivumi =
                    start(host(FIXER).maxRunning(1).drainTimeout(PATIENCE).listener(event -> {}));
            assertThat(folder).isDirectoryContaining("glob:**/rivumi-store-*");
            List<RunHandle> runs = Stream.generate(
                            () -> rivumi.submit(request(rivumi).build()))
                    .limit(5)
                    .toList();

            rivumi.close();

            assertThat(runs).allMatch(run -> run.await().reason().orElseThrow() == RunReason.UNCHECKED);
            assertThat(folder).isDirectoryNotContaining("glob:**/rivumi-store-*");
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .map(Thread::getName)
                    .as("only the scripted model's, and the JDK's own for the uname that SQLite's loader runs")
                    .allMatch(name -> name.startsWith("MockWebServer") || name.equals("process reaper"));
            assertThatThrownBy(() -> rivumi.submit(request(rivumi).build()))
                    .isInstanceOf(RequestRefusedException.class)
                    .hasMessageContaining("closed");
        } finally {
            System.setProperty("java.io.tmpdir", tmp);
        }
    }

    @Test
    void aFollowerThatIsBehindWhenTheStoreClosesStillGetsEveryEventAndTheResult() {
        Rivumi rivumi = start(host(FIXER).drainTimeout(PATIENCE));
        RunHandle run = rivumi.find(rivumi.submit(request(rivumi).build()).id()).orElseThrow();
        List<RunEvent> seen = new ArrayList<>();

        RunResult result = run.follow(0, event -> {
            seen.add(event);
            rivumi.close();
        });

        assertThat(result.reason()).contains(RunReason.UNCHECKED);
        assertThat(seen.get(seen.size() - 1).type()).isEqualTo(RunEvent.FINISHED);
        assertThat(seen.get(seen.size() - 1).sequence()).isEqualTo(seen.size());
    }

    @Test
    void whatOutlastsTheDrainInATemporaryStoreStillGetsAnAnswer() throws Exception {
        Turnstile agent = new Turnstile();
        Rivumi rivumi = start(host(agent).maxRunning(1).drainTimeout(Duration.ofMillis(100)));
        RunHandle running = rivumi.submit(request(rivumi).build());
        RunHandle queued = rivumi.submit(request(rivumi).build());
        RunHandle found = rivumi.find(running.id()).orElseThrow();
        FIXER.run(agent.next().context());

        rivumi.close();

        assertThat(running.await().reason()).contains(RunReason.HOST_LOST);
        assertThat(found.current().patch()).endsWith("-broken\n+fixed\n");
        assertThat(queued.await().reason()).contains(RunReason.CANCELLED);
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void aSecondCloseWaitsForTheFirstUnlessItComesFromAListener() throws Exception {
        Turnstile agent = new Turnstile();
        CompletableFuture<Rivumi> self = new CompletableFuture<>();
        CountDownLatch listenerClosed = new CountDownLatch(1);
        Rivumi rivumi = start(host(agent).drainTimeout(PATIENCE).listener(event -> {
            if (event.type().equals(RunEvent.AGENT_PROGRESS)) {
                self.join().close();
                listenerClosed.countDown();
            }
        }));
        self.complete(rivumi);
        rivumi.submit(request(rivumi).build());
        Turnstile.Visit visit = agent.next();
        Thread first = new Thread(rivumi::close);
        first.start();
        await().until(() -> first.getState() == Thread.State.TIMED_WAITING);

        FutureTask<Integer> aliveAfterSecond = new FutureTask<>(() -> {
            rivumi.close();
            return provider.alive().size();
        });
        Thread second = new Thread(aliveAfterSecond);
        second.start();
        await().until(() -> second.getState() == Thread.State.WAITING || aliveAfterSecond.isDone());
        visit.context().progress("Close it once more.");
        listenerClosed.await();
        visit.release();

        assertThat(aliveAfterSecond.get()).isZero();
        first.join();
    }
}
