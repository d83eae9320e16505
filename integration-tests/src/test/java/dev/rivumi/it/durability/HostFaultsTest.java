package dev.rivumi.it.durability;

import static dev.rivumi.it.durability.Hosts.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.client.RivumiClient;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.Runs;
import dev.rivumi.sandbox.SandboxProvider;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real server, in a JVM of its own, loses its disk, its backend or its heap. It needs root. */
@Tag("hosts")
@Timeout(600)
class HostFaultsTest {
    private static final String SLEEP = "sleep 600";

    @TempDir
    Path folder;

    @AutoClose
    ChildJvm host;

    @AutoClose
    Runs runs;

    private Path state;
    private Path bwrap;
    private URI url;

    @BeforeEach
    void copyBubblewrap() throws IOException {
        // Under root, bubblewrap is run as another user.
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        state = Files.createDirectory(folder.resolve("state"));
        bwrap = Files.copy(Path.of("/usr/bin/bwrap"), folder.resolve("bwrap"), StandardCopyOption.COPY_ATTRIBUTES);
    }

    @Test
    void aPatchThatTheDiskCannotHoldEndsAsHostFailedAndTheHostGoesOn() throws Exception {
        start(onSmallDisk(), List.of());

        RunResult result =
                submit("head -c 3000000 /dev/urandom | base64 >large.txt").await();

        assertThat(result.reason()).as(result.message()).contains(RunReason.HOST_FAILED);
        assertThat(result.message()).contains("Could not store the result", "disk is full");
        assertThat(host.log()).contains(result.runId(), "disk is full");
        assertThat(submit("echo small >small.txt").await().patch()).contains("+small");
    }

    @Test
    void onAFullDiskTheHostSaysSoAndRunsCanStillBeCancelled() throws Exception {
        start(onSmallDisk(), List.of());
        List<RunHandle> runs = List.of(submit(SLEEP), submit(SLEEP), submit(SLEEP), submit("true"));
        await().until(() -> runs.get(1).current().status() == RunStatus.RUNNING);

        for (int run : List.of(2, 0, 1)) {
            host.tell("fill");
            await().untilAsserted(
                            () -> assertThat(get("/healthz")).startsWith("503").contains("disk"));
            runs.get(run).cancel();
            assertThat(runs.get(run).await().reason()).contains(RunReason.CANCELLED);
        }

        assertThat(get("/livez")).startsWith("200");
        assertThatThrownBy(() -> submit("true")).hasMessageContaining("disk");
        host.tell("free");
        assertThat(runs.get(3).await().status()).isEqualTo(RunStatus.COMPLETED);
        await().until(() -> get("/healthz").startsWith("200"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void sixtyTwoRunsOutlastTheRemovalOfBubblewrap(boolean asRoot) throws Exception {
        if (asRoot) {
            start(List.of(), List.of());
        } else {
            startAsOrdinaryUser();
        }
        List<RunHandle> blockers = List.of(submit(SLEEP), submit(SLEEP));
        List<RunHandle> queued =
                Stream.generate(() -> submit("echo x >x.txt")).limit(62).toList();

        Path removed = Files.move(bwrap, folder.resolve("removed"));
        blockers.forEach(RunHandle::cancel);
        await().untilAsserted(
                        () -> assertThat(get("/healthz")).startsWith("503").contains("bwrap"));
        assertThat(get("/livez")).startsWith("200");
        assertThat(queued).noneMatch(run -> run.current().status().isTerminal());
        Files.move(removed, bwrap);

        assertThat(queued).extracting(run -> run.await().status()).containsOnly(RunStatus.COMPLETED);
        assertThat(get("/healthz")).startsWith("200");
        assertThat(host.log()).containsOnlyOnce("takes no runs until its backend works again");
    }

    @Test
    void anIdleHostFindsItsBackendBrokenAndADrainingOneSaysThat() throws Exception {
        start(List.of(), List.of());
        Path removed = Files.move(bwrap, folder.resolve("removed"));
        await().until(() -> get("/healthz").startsWith("503"));
        Files.move(removed, bwrap);
        RunHandle run = submit(SLEEP);
        await().until(() -> run.current().status() == RunStatus.RUNNING);

        host.send("drain");

        await().untilAsserted(
                        () -> assertThat(get("/healthz")).startsWith("503").contains("draining"));
        assertThat(get("/livez")).startsWith("200");
        run.cancel();
        assertThat(host.finish()).isZero();
    }

    @Test
    void requestsOf140MegabytesAreStreamedOrRefusedWith413InAHeapOf96() throws Exception {
        start(List.of(), List.of("-Xmx96m"));
        List.of(SLEEP, SLEEP).forEach(this::submit);
        String start = "{\"instruction\":\"true\",\"allowedPaths\":[],\"checks\":[],\"files\":{";
        List<FutureTask<String>> posts = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            posts.add(new FutureTask<>(() -> post(start, 2, 70_000_000)));
            posts.add(new FutureTask<>(() -> post(start, 199_000, 700)));
            posts.add(new FutureTask<>(() -> post(start, 100_000, 1_400)));
        }
        posts.add(new FutureTask<>(() -> post("{\"instruction\":{", 1, 140_000_000)));

        posts.forEach(post -> new Thread(post).start());

        List<String> answers = new ArrayList<>();
        for (FutureTask<String> post : posts) {
            answers.add(post.get().substring(0, 3));
        }
        assertThat(answers)
                .as(host.log())
                .isSubsetOf("202", "400", "413", "429")
                .contains("202", "413");
        assertThat(post(start, 2, 70_000_000)).startsWith("202");
        assertThat(post(start, 199_000, 700)).startsWith("413").contains("-Xmx");
        assertThat(host.log()).doesNotContain("OutOfMemoryError", "heap ran out");
    }

    @Test
    void afterSigkillNoLibraryIsLeftAndTheMovedStoreDestroysItsSandboxes() throws Exception {
        start(List.of(), List.of());
        submit(SLEEP);
        try (SandboxProvider local = Hosts.local(folder)) {
            await().until(() -> !Hosts.sandboxIds(local).isEmpty());
            List<String> left = Hosts.sandboxIds(local);

            host.kill();

            assertThat(folder).isDirectoryNotContaining("glob:**sqlite*");
            state = Files.move(state, folder.resolve("moved"));
            runs.close();
            start(List.of(), List.of());
            await().untilAsserted(() -> assertThat(Hosts.sandboxIds(local)).doesNotContainAnyElementsOf(left));
        }
    }

    private void start(List<String> launcher, List<String> options) throws IOException {
        host = new ChildJvm(folder, launcher, options, ServingHost.class, state.toString(), bwrap.toString());
        host.awaitReports("listening", 1);
        url = URI.create(host.reports("listening").get(0).get(0));
        runs = RivumiClient.builder(url, ServingHost.KEY)
                .retryFor(Duration.ofSeconds(1))
                .build();
    }

    /** Root's own class path may lie in a folder that nobody else can enter. */
    private void startAsOrdinaryUser() throws Exception {
        List<String> copies = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (Files.exists(Path.of(entry)) && !entry.isEmpty()) {
                copies.add(folder.resolve("class-path-" + copies.size()).toString());
                exec("cp", "-r", entry, copies.get(copies.size() - 1));
            }
        }
        exec("chown", "-R", "65534:65534", folder.toString());
        start(
                List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"),
                List.of("-cp", String.join(File.pathSeparator, copies)));
    }

    private List<String> onSmallDisk() {
        String mount = "mount -t tmpfs -o size=6m tmpfs \"$0\" && exec \"$@\"";
        return List.of("unshare", "--mount", "sh", "-c", mount, state.toString());
    }

    private RunHandle submit(String command) {
        return runs.submit(runs.request(command).allow("*.txt").build());
    }

    private String get(String path) throws IOException {
        return answer((HttpURLConnection) url.resolve(path).toURL().openConnection());
    }

    /** Sends the whole body before it reads anything, as many clients do. */
    private String post(String start, int files, int bytesEach) throws IOException {
        HttpURLConnection call =
                (HttpURLConnection) url.resolve("/v1/runs").toURL().openConnection();
        call.setDoOutput(true);
        call.setChunkedStreamingMode(1 << 16);
        call.setRequestProperty("Authorization", "Bearer " + ServingHost.KEY);
        call.setRequestProperty("Content-Type", "application/json");
        byte[] hundred = "x".repeat(100).getBytes(UTF_8);
        try (OutputStream out = new BufferedOutputStream(call.getOutputStream(), 1 << 16)) {
            out.write(start.getBytes(UTF_8));
            for (int file = 0; file < files; file++) {
                out.write(
                        ((file == 0 ? "" : "\",") + "\"d" + file / 100 + "/f" + file + "\":\"" + file).getBytes(UTF_8));
                for (int written = 0; written < bytesEach; written += hundred.length) {
                    out.write(hundred);
                }
            }
            out.write("\"}}".getBytes(UTF_8));
        }
        return answer(call);
    }

    private static String answer(HttpURLConnection call) throws IOException {
        try (InputStream body = call.getResponseCode() < 400 ? call.getInputStream() : call.getErrorStream()) {
            return call.getResponseCode() + " " + new String(body.readAllBytes(), UTF_8);
        }
    }

    private static void exec(String... argv) throws Exception {
        assertThat(new ProcessBuilder(argv).start().waitFor()).isZero();
    }
}
