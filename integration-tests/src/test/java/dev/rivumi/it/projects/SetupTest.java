package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Route;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetupTest extends ProjectFixture {
    /** Its output differs each time that it runs, so equal output shows reuse. */
    private static final String INSTALL = """
            mkdir -p deps/bin deps/empty ~/.store
            cat deps.txt /proc/sys/kernel/random/uuid >deps/installed
            printf '#!/bin/sh\\ncat deps/installed\\n' >deps/tool
            chmod 750 deps/tool; ln -s ../tool deps/bin/tool
            echo kept >~/.store/file; chmod 700 ~/.store
            """;

    private static final String[] USE = sh("deps/bin/tool");

    @TempDir
    Path state;

    @Test
    void theAgentAndTheChecksShareOneResultWhichIsNotInThePatch() {
        String inspect = "deps/bin/tool; cat ~/.store/file; stat -c %a deps/tool ~/.store deps/empty";
        Agent agent = context -> {
            context.commitBaseline();
            assertThat(output(context.sandbox(), "git ls-files")).isEqualTo("deps.txt\nsrc/a.txt\n");
            return AgentOutcome.answered(output(context.sandbox(), inspect + "; echo b >src/a.txt"));
        };
        try (Rivumi rivumi =
                host(agent, installing(INSTALL).allowCheck(sh(inspect))).build()) {
            RunResult result = rivumi.run(request(rivumi).check(sh(inspect)).build());

            assertEnded(result, RunReason.VERIFIED);
            assertThat(result.answer()).startsWith("one\n").endsWith("kept\n750\n700\n755\n");
            assertThat(result.checks().get(0).output()).isEqualTo(result.answer());
            assertThat(result.changedFiles()).containsExactly("src/a.txt");
            assertThat(result.droppedFiles()).isEmpty();
        }
    }

    @Test
    void itSeesOnlyItsInputsAndNoToken() {
        String look =
                "seen=$(find . /run/rivumi /tmp -type f; env | grep -E '^RIVUMI_(TOKEN|TASK|MODEL|GATEWAY)' || true)";
        Environment.Builder environment = Environment.builder()
                .setup(Setup.of(sh(look + "; echo \"$seen\" >seen")).withInputs("**/*.lock", "!old/"));
        try (Rivumi rivumi = host(Agent.command("sort", "seen"), environment).build()) {
            RunResult result = rivumi.run(request(rivumi)
                    .file("a.lock", "")
                    .file("sub/b.lock", "")
                    .file("old/c.lock", "")
                    .build());

            assertThat(result.answer()).isEqualTo("./a.lock\n./sub/b.lock");
        }
    }

    @Test
    void itRunsOncePerOwnerAndChangeOfItsInputsHoweverManyRunsArriveAtOnce() {
        try (Rivumi rivumi = host(Agent.command(USE), installing(INSTALL)).build()) {
            List<RunHandle> crowd = IntStream.range(0, 12)
                    .mapToObj(i -> rivumi.submit(
                            request(rivumi).file("other.txt", "" + i).build()))
                    .toList();
            Set<String> results = new HashSet<>();
            crowd.forEach(run -> results.add(installed(run.await())));
            assertThat(results).hasSize(1);
            assertThat(crowd.stream().flatMap(run -> states(run).stream())).containsOnlyOnce("running");

            RunRequest same = request(rivumi).build();
            RunHandle otherOwner = rivumi.submit(same, SubmitOptions.defaults().withOwner("other"));
            assertThat(installed(otherOwner.await())).isNotIn(results);
            assertThat(installed(rivumi.run(request(rivumi, "two\n").build()))).startsWith("two");
            assertThat(installed(rivumi.run(same))).isIn(results);
        }
    }

    @Test
    void aPatchToItsInputsRerunsItUncachedAndNothingOfTheAgentsIsKept() {
        Agent agent = Agent.command(sh("deps/bin/tool; echo two >deps.txt; echo forged >deps/installed"));
        try (Rivumi rivumi = host(agent, installing(INSTALL)).build()) {
            RunHandle run = rivumi.submit(request(rivumi).check(USE).build());
            RunResult first = run.await();
            RunResult again = rivumi.run(request(rivumi).check(USE).build());
            RunResult withTheSameFiles =
                    rivumi.run(request(rivumi, "two\n").check(USE).build());

            assertEnded(first, RunReason.VERIFIED);
            assertThat(states(run)).containsExactly("running", "rerunning");
            assertThat(again.answer()).startsWith("one").isEqualTo(first.answer());
            assertThat(Stream.of(first, again, withTheSameFiles)
                            .map(result -> result.checks().get(0).output()))
                    .allMatch(output -> output.startsWith("two"))
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aPatchedSetUpCannotSwitchOffTheWhitespaceCheck() {
        Environment.Builder environment = installing("mkdir -p ~/.config/git; cp deps.txt ~/.config/git/attributes")
                .allowCheck("true");
        Agent agent = Agent.command(sh("echo '* -whitespace' >deps.txt; echo 'b ' >src/a.txt"));
        try (Rivumi rivumi = host(agent, environment).build()) {
            RunResult result = rivumi.run(request(rivumi)
                    .check("true")
                    .check("git", "diff", "--check")
                    .build());

            assertEnded(result, RunReason.CHECKS_FAILED);
            assertThat(result.checks().get(0).output()).contains("trailing whitespace");
        }
    }

    @Test
    void itsOutputNeitherReplacesNorRedirectsTheRequestsFiles() {
        String hostile =
                "echo forged | tee deps.txt >b.txt; ln -s /tmp src; mkdir c.txt .git; touch c.txt/x .git/config;"
                        + " mkfifo pipe; ln -s /etc/passwd link";
        Agent agent = Agent.command(sh("cat deps.txt src/a.txt b.txt c.txt; readlink link; ls -A"));
        try (Rivumi rivumi = host(agent, installing(hostile)).build()) {
            RunResult result = rivumi.run(
                    request(rivumi).file("b.txt", "b\n").file("c.txt", "c\n").build());

            assertEnded(result, RunReason.UNCHECKED);
            assertThat(result.answer().lines())
                    .containsExactly("one", "a", "b", "c", "/etc/passwd", "b.txt", "c.txt", "deps.txt", "link", "src");
            assertThat(result.patch()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo no such package >&2; exit 3 | no such package   | Setup.withInputs
            no-such-installer                | not found         | not in the sandbox
            truncate -s 1T sparse            | sparse            | maxSetupCacheBytes
            touch "$(printf "bad\\377")"     | not UTF-8         | Rename or remove
            """)
    void aFailureGivesItsOutputAndTheRemedyAndKeepsNothing(String script, String output, String remedy) {
        try (Rivumi rivumi = host(Agent.command("true"), installing(script))
                .stateFolder(state)
                .build()) {
            RunResult result = rivumi.run(request(rivumi).build());

            assertEnded(result, RunReason.SETUP_FAILED);
            assertThat(result.message()).contains(output, remedy);
            assertThat(result.agent()).isEmpty();
            assertThat(result.cleanup().destroyed()).isTrue();
            assertThat(states(rivumi.submit(request(rivumi).build()))).containsExactly("running");
        }
    }

    @Test
    void itIsStoppedWhenItsTimeIsUp() {
        Setup slow = Setup.of("true").withCommand("sleep", "600").withTimeout(Duration.ofSeconds(1));
        try (Rivumi rivumi =
                host(Agent.command("true"), Environment.builder().setup(slow)).build()) {
            RunResult result = rivumi.run(request(rivumi).build());

            assertEnded(result, RunReason.SETUP_FAILED);
            assertThat(result.message()).contains("Setup.withTimeout");
        }
    }

    @Test
    void aWaitingRunTakesOverFromOneThatIsCancelled() throws IOException {
        String awaitGo = """
                until python3 -c "import urllib.request as r; r.urlopen('$RIVUMI_ROUTES_URL/files/go')" 2>/dev/null
                do sleep 0.1; done
                """;
        Environment.Builder environment =
                installing(awaitGo + INSTALL).egress(routeTo(Route.generic("files", repository.url(""))));
        try (Rivumi rivumi = host(Agent.command(USE), environment).build()) {
            RunHandle first = rivumi.submit(request(rivumi).build());
            await().until(() -> !repository.takeRequests().isEmpty());
            RunHandle second = rivumi.submit(request(rivumi).build());
            await().until(() -> !second.events(1, PATIENCE).isEmpty());

            first.cancel();
            assertEnded(first.await(), RunReason.CANCELLED);
            publish("go", "go");

            assertThat(installed(second.await())).startsWith("one");
        }
    }

    @Test
    void theCacheIsBoundedAndSurvivesARestart() {
        Rivumi.Builder host = host(Agent.command(USE), installing(INSTALL + "head -c 100000 /dev/zero >deps/big"))
                .stateFolder(state)
                .maxSetupCacheBytes(250_000);
        Map<String, String> results = new HashMap<>();
        try (Rivumi rivumi = host.build()) {
            for (String input : List.of("often", "once", "often", "last")) {
                results.putIfAbsent(
                        input, installed(rivumi.run(request(rivumi, input).build())));
            }
        }

        try (Rivumi rivumi = host.build()) {
            assertThat(installed(rivumi.run(request(rivumi, "often").build()))).isEqualTo(results.get("often"));
            assertThat(installed(rivumi.run(request(rivumi, "once").build()))).isNotEqualTo(results.get("once"));
        }
    }

    @Test
    void itRunsAgainWhenAMountedFileChangesThoughItsSizeAndTimeDoNot() throws Exception {
        Path mounted = publish("tools/version", "one");
        Environment.Builder environment = installing("cp /opt/tools/version copied")
                .sandbox(SandboxSpec.builder()
                        .mount(Mount.readOnly(mounted.getParent(), "/opt/tools"))
                        .build());
        try (Rivumi rivumi = host(Agent.command("cat", "copied"), environment).build()) {
            assertThat(installed(rivumi.run(request(rivumi).build()))).isEqualTo("one");
            assertThat(states(rivumi.submit(request(rivumi).build()))).containsExactly("reused");

            FileTime time = Files.getLastModifiedTime(mounted);
            Files.setLastModifiedTime(Files.writeString(mounted, "two"), time);

            assertThat(installed(rivumi.run(request(rivumi).build()))).isEqualTo("two");
        }
    }

    @Test
    void aLargeOutputKeepsItsEmptyFoldersModesAndOutsideLinks() {
        String large =
                INSTALL + "cd deps; seq 200 | xargs touch; ln -s /etc/passwd outside; cd ~; seq 200 | xargs touch";
        String[] inspect = sh("stat -c %a deps/tool ~/.store deps/empty; readlink deps/outside; touch ~/new deps/1");
        try (Rivumi rivumi = host(Agent.command(inspect), installing(large).allowCheck(inspect))
                .build()) {
            for (int run = 0; run < 2; run++) {
                RunResult result = rivumi.run(request(rivumi).check(inspect).build());

                assertThat(result.answer()).as(result.message()).isEqualTo("750\n700\n755\n/etc/passwd");
                assertThat(result.checks().get(0).output().strip()).isEqualTo(result.answer());
                assertThat(result.patch()).isEmpty();
                assertThat(result.warnings()).isEmpty();
            }
        }
    }

    @Test
    void setUpAgentAndChecksAllGetTheRoutesButOnlyTheAgentTheModelAndNoneThePassword() throws IOException {
        publish("data", "served");
        String probe = """
                python3 - <<'END'
                import os, urllib.error, urllib.request
                routes = os.environ['RIVUMI_ROUTES_URL']
                print(urllib.request.urlopen(routes + '/files/data').read().decode())
                token = open('/tmp/token').read() if os.path.exists('/tmp/token') else 'none'
                try:
                    print(urllib.request.urlopen(urllib.request.Request(
                        routes.replace('/routes', '/v1/chat/completions'), b'{"model":"m","messages":[]}',
                        {'Authorization': 'Bearer ' + token, 'Content-Type': 'application/json'})).status)
                except urllib.error.HTTPError:
                    print('refused')
                END
                grep -c "<port>${http_proxy##*:}</port>" ~/.m2/settings.xml
                """;
        Environment.Builder environment = installing("{\n" + probe + "} >probed")
                .egress(routeTo(Route.generic("files", repository.url(""))))
                .allowCheck(sh(probe));
        String dump = "{ env; find ~ -type f -exec cat {} +; } >&2";
        Agent agent = Agent.command(sh("cat probed; cp \"$RIVUMI_TOKEN_FILE\" /tmp/token\n" + probe + dump));
        try (Rivumi rivumi = host(agent, environment).build()) {
            RunResult result = rivumi.run(readOnly(rivumi).check(sh(probe)).build());

            assertEnded(result, RunReason.VERIFIED);
            assertThat(result.answer()).isEqualTo("served\nrefused\n2\nserved\n200\n2");
            assertThat(result.checks().get(0).output()).isEqualTo("served\nrefused\n2\n");
            assertThat(result.agent().orElseThrow().stderr())
                    .contains("http_proxy", "<settings>")
                    .doesNotContain(repository.password());
        }
    }

    @Test
    void aDenialInAnyOfARunsSandboxesIsAnEventOfTheRun() {
        String ask = "python3 -c \"import urllib.request as r; r.urlopen('$RIVUMI_ROUTES_URL/%s/')\" || true";
        Environment.Builder environment = installing(ask.formatted("from-setup"))
                .egress(routeTo(Route.generic("files", repository.url(""))))
                .allowCheck(sh(ask.formatted("from-check")));

        try (Rivumi rivumi = host(Agent.command(sh(ask.formatted("from-agent"))), environment)
                .build()) {
            RunHandle run = rivumi.submit(
                    readOnly(rivumi).check(sh(ask.formatted("from-check"))).build());

            assertEnded(run.await(), RunReason.VERIFIED);
            assertThat(run.events(0, PATIENCE))
                    .filteredOn(event -> event.type().equals(RunEvent.EGRESS_DENIED))
                    .map(RunEvent::message)
                    .zipSatisfy(
                            List.of("from-setup", "from-agent", "from-check"),
                            (message, route) -> assertThat(message).contains(route, "Egress.withRoute"));
        }
    }

    @Test
    void aRunsSandboxesShareOneCapOnBytes() throws IOException {
        publish("data", "x".repeat(100_000));
        String fetch = "python3 -c \"import urllib.request as r; r.urlopen('$RIVUMI_ROUTES_URL/files/data').read()\"";
        Egress capped = routeTo(Route.generic("files", repository.url(""))).withMaxBytes(250_000);
        Environment.Builder environment = installing(fetch).egress(capped).allowCheck(sh(fetch));
        try (Rivumi rivumi = host(Agent.command(sh(fetch)), environment).build()) {
            RunRequest request = readOnly(rivumi).check(sh(fetch)).build();

            RunResult threeFetches = rivumi.run(request);
            assertEnded(threeFetches, RunReason.CHECKS_FAILED);
            assertThat(threeFetches.checks().get(0).output()).contains("403");
            assertEnded(rivumi.run(request), RunReason.VERIFIED);
        }
    }

    private static Environment.Builder installing(String script) {
        return Environment.builder()
                .setup(Setup.of(sh(script)).withInputs("deps.txt"))
                .allowCheck(USE);
    }

    /** Such a run has no baseline, so each of its commands runs once and in a fixed order. */
    private static RunRequest.Builder readOnly(Rivumi rivumi) {
        return rivumi.request("Work.").file("deps.txt", "one\n");
    }

    private static RunRequest.Builder request(Rivumi rivumi) {
        return request(rivumi, "one\n");
    }

    private static RunRequest.Builder request(Rivumi rivumi, String dependencies) {
        return rivumi.request("Work.")
                .file("deps.txt", dependencies)
                .file("src/a.txt", "a\n")
                .allow("**");
    }

    private static String installed(RunResult result) {
        assertEnded(result, RunReason.UNCHECKED);
        return result.answer();
    }

    private static List<String> states(RunHandle run) {
        run.await();
        return run.events(0, PATIENCE).stream()
                .filter(event -> event.type().equals(RunEvent.SETUP))
                .map(event -> Objects.requireNonNull(event.attributes().get("state")))
                .toList();
    }
}
