package dev.rivumi.sandbox.cloudflare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.guest.Guest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the script in a copy of the checkout, with programs that only note their calls for docker, npm and wrangler. */
@Tag("cloudflare")
class DeployScriptTest {
    private static final String KEY = "k".repeat(32);
    private static final String WORKER = "backends/cloudflare/worker/";

    @TempDir
    Path copy;

    private record Outcome(int exitCode, String output) {}

    @BeforeEach
    void copyCheckout() throws Exception {
        run(
                "",
                "bash",
                "-c",
                "tar -C \"$0\" -c --exclude=node_modules --exclude=target scripts/lib backends/guest $1 | tar -x",
                System.getProperty("rivumi.root"),
                WORKER);
        Files.createDirectory(copy.resolve("bin"));
        Files.createFile(copy.resolve("calls"));
        program("npm", "");
        program("wrangler", "if [ $1 = secret ]; then cat >" + copy + "/secret; fi");
    }

    @Test
    void rebuildsEverythingAndPinsTheResolvedDigest() throws Exception {
        String digest = "sha256:"
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest("an image".getBytes(UTF_8)));
        program("docker", "if [ $1 = image ]; then echo node@" + digest + "; fi");
        Path stage = copy.resolve("backends/cloudflare/target/deploy");
        Files.createDirectories(stage.resolve("image"));
        Files.writeString(stage.resolve("image/guest"), "last week's");
        Files.writeString(stage.resolve("left-over"), "last week's");
        assertThat(run("", WORKER + "build-id").output().strip()).isEqualTo(DeploymentCheck.BUILD);
        Files.writeString(copy.resolve(WORKER + "src/index.ts"), "// Changed.\n", StandardOpenOption.APPEND);
        String build = run("", WORKER + "build-id").output().strip();

        Outcome outcome =
                run(KEY, WORKER + "deploy", "--name", "second", "--gateway-url", "https://gateway.example.com/v1");

        assertThat(outcome.exitCode()).as(outcome.output()).isZero();
        assertThat(build).isNotEqualTo(DeploymentCheck.BUILD);
        assertThat(calls())
                .endsWith(
                        "npm ci --omit=dev",
                        "wrangler deploy --var RIVUMI_BUILD:" + build
                                + " --var RIVUMI_GATEWAY_URL:https://gateway.example.com/v1",
                        "wrangler secret put SANDBOX_API_KEY");
        // Wrangler names the container application after this, so two deployments must differ in it.
        assertThat(StandIn.JSON
                        .readTree(stage.resolve("wrangler.json").toFile())
                        .path("name")
                        .asText())
                .isEqualTo("second");
        assertThat(copy.resolve("secret")).hasContent(KEY);
        assertThat(outcome.output()).doesNotContain(KEY);
        assertThat(stage.resolve("left-over")).doesNotExist();
        assertThat(stage.resolve("src/index.ts")).content().endsWith("// Changed.\n");
        assertThat(stage.resolve("image/Dockerfile")).content().contains("\nFROM node:24-trixie-slim@" + digest);
        assertThat(stage.resolve("image/base-digest")).hasContent(digest);
        assertThat(stage.resolve("image/build-id")).hasContent(build);
        assertThat(Files.readString(stage.resolve("image/guest"), ISO_8859_1).contains(Guest.buildId()))
                .isTrue();
    }

    @Test
    void deploysNothingWithoutADigestAKeyOrAGoodUrl() throws Exception {
        program("docker", "");
        assertThat(run(KEY, WORKER + "deploy").output()).contains("no digest");
        assertThat(run("short", WORKER + "deploy").output()).contains("set RIVUMI_CLOUDFLARE_API_KEY");
        assertThat(run(KEY, WORKER + "deploy", "--gateway-url", "http://gateway.example.com/v1")
                        .output())
                .contains("must be HTTPS");
        program("docker", "exit 1");
        assertThat(run(KEY, WORKER + "deploy").output()).contains("could not pull");

        assertThat(calls()).isNotEmpty().allMatch(call -> call.startsWith("docker "));
    }

    /** A key that the program inherited would show in its call. */
    private void program(String name, String script) throws IOException {
        Path file = copy.resolve("bin").resolve(name);
        Files.writeString(
                file,
                "#!/bin/sh\necho " + name + " \"$@\" $" + CloudflareSettings.KEY_VARIABLE + " >>" + copy + "/calls\n"
                        + script);
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(copy.resolve("calls"));
    }

    private Outcome run(String key, String... argv) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("env"), Stream.of(argv)).toList())
                .directory(copy.toFile())
                .redirectErrorStream(true);
        builder.environment().put(CloudflareSettings.KEY_VARIABLE, key);
        builder.environment().put("PATH", copy.resolve("bin") + ":" + System.getenv("PATH"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Outcome(process.waitFor(), output);
    }
}
