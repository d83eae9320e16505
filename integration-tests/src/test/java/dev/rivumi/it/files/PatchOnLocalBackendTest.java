package dev.rivumi.it.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole runs in real sandboxes. The agent is a shell that takes the instruction as its script. */
@EnabledOnOs(OS.LINUX)
class PatchOnLocalBackendTest {
    private static final String[] CHECK = {"sh", "check.sh"};

    private static ScriptedModel model;
    private static Rivumi rivumi;

    @TempDir
    Path temp;

    @BeforeAll
    static void start() {
        model = ScriptedModel.start();
        rivumi = Rivumi.builder()
                .backend("local")
                .model(Model.openAi("made-up-key", "m")
                        .withBaseUrl(model.baseUrl().toString()))
                .policy(RequestPolicy.builder().allowCheck(CHECK).build())
                .agent(Agent.command("sh", "-c", "sh -e \"$RIVUMI_TASK_FILE\""))
                .build();
    }

    @AfterAll
    static void stop() {
        rivumi.close();
        model.close();
    }

    @Test
    void binaryFilesReachBothSandboxesIntactWhateverTheirNames() throws Exception {
        byte[] random = new byte[5 << 20];
        new Random(7).nextBytes(random);
        byte[] everyByte = new byte[256];
        for (int i = 0; i < everyByte.length; i++) {
            everyByte[i] = (byte) i;
        }

        RunResult result = rivumi.run(project("sh check.sh; cp src/a.txt src/copy.txt")
                .file(SourceFile.binary("src/random", random))
                .file(SourceFile.binary("src/a.txt", everyByte))
                .file("sums", sha256(random) + "  src/random\n" + sha256(everyByte) + "  src/a.txt\n")
                .file("check.sh", "sha256sum --check sums")
                .check(CHECK)
                .build());

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("src/copy.txt");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ln -s HOST_FILE src/left                  | 'src/left' is a new link
            ln -sf HOST_FILE src/other.py             | 'src/other.py' is a new link
            mkfifo src/left                           | 'src/left' is a FIFO
            truncate -s 1T src/left                   | 'src/left' is larger than
            truncate -s 1T src/other.py               | 'src/other.py' is larger than
            touch "src/$(printf 'caf\\351')"          | 'src/caf\\udce9' is not valid Unicode
            mkdir -p src/$(seq -s/ 300)               | nested too deeply
            touch -r test.py /tmp/t; echo TEST >test.py; touch -r /tmp/t test.py | 'test.py' was changed
            """)
    void whatCannotBeInAPatchFailsTheRunByNameAndIsNeverFollowed(String script, String message) throws Exception {
        Path hostFile = Files.writeString(temp.resolve("secret"), "the host's secret");

        RunResult result =
                rivumi.run(project("echo new >src/app.py; " + script.replace("HOST_FILE", hostFile.toString()))
                        .build());

        assertThat(result.reason()).as(result.message()).contains(RunReason.CHANGE_NOT_ALLOWED);
        assertThat(result.message()).contains(message);
        assertThat(result.changedFiles()).containsExactly("src/app.py");
        assertThat(result.toJson()).doesNotContain("the host's secret");
    }

    @Test
    void takingAwayPermissionsHidesNothing() {
        RunResult result =
                rivumi.run(project("echo TEST >test.py; chmod 000 test.py src").build());

        assertThat(result.reason()).as(result.message()).contains(RunReason.CHANGE_NOT_ALLOWED);
        assertThat(result.message()).containsAnyOf("test.py", "src");
    }

    @Test
    void anExecutableStaysExecutableWithNoModeChangeInThePatch() throws Exception {
        Path gradlew = Files.writeString(temp.resolve("gradlew"), "#!/bin/sh\n");
        Files.setPosixFilePermissions(gradlew, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(temp.resolve("check.sh"), "./gradlew | grep edited");

        RunResult result = rivumi.run(rivumi.request("./gradlew; echo 'echo edited' >>gradlew")
                .directory(temp)
                .allow("gradlew")
                .check(CHECK)
                .build());
        result.changes().applyTo(temp);

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.patch()).contains("+echo edited").doesNotContain("mode");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(gradlew)))
                .isEqualTo("rwxr-xr-x");
    }

    @Test
    void oneEditPlusBuildOutputGivesTheEditAloneAndItApplies() throws Exception {
        Path folder = Files.createDirectories(temp.resolve("project/src")).getParent();
        Files.writeString(folder.resolve("src/app.py"), "\uFEFFx = 1\r\ny = 1");
        Files.writeString(folder.resolve(".gitignore"), "target/\r\na.out\r\n");
        String script = """
                sed -i 's/y = 1/y = 2/' src/app.py
                mkdir -p target/many src/__pycache__
                echo text >src/__pycache__/app.txt
                printf '\\0' >a.out
                cd target/many; seq 1000 | xargs touch
                """;

        RunResult result =
                rivumi.run(rivumi.request(script).directory(folder).allow("**").build());
        Files.writeString(temp.resolve("patch"), result.patch());
        hostGit(folder, "apply", "../patch");

        assertThat(result.changedFiles()).as(result.message()).containsExactly("src/app.py");
        assertThat(result.droppedFiles()).containsExactly("a.out", "src/__pycache__/app.txt", "target/");
        assertThat(Files.readString(folder.resolve("src/app.py"))).isEqualTo("\uFEFFx = 1\r\ny = 2");
    }

    @Test
    void gitSettingsThatNameACommandRunNothingOnTheHost() throws Exception {
        Path marker = temp.resolve("ran");
        String script = """
                git init -q .
                git config core.fsmonitor 'touch MARKER; false'
                git config diff.external 'touch MARKER; true'
                echo new >src/app.py
                """.replace("MARKER", marker.toString());

        RunResult result = rivumi.run(
                project(script).allow("**").check("git", "diff", "--check").build());

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("src/app.py");
        assertThat(marker).doesNotExist();

        // The control: the same settings do run the command wherever git reads them.
        Path control = Files.createDirectory(temp.resolve("control"));
        hostGit(control, "init", "-q");
        hostGit(control, "config", "core.fsmonitor", "touch " + marker + "; false");
        hostGit(control, "status");
        assertThat(marker).exists();
    }

    private static RunRequest.Builder project(String script) {
        return rivumi.request(script)
                .file("src/app.py", "old\n")
                .file("src/other.py", "other\n")
                .file("test.py", "test\n")
                .allow("src/**");
    }

    private static void hostGit(Path folder, String... arguments) throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder("git").directory(folder.toFile()).redirectErrorStream(true);
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().removeIf(name -> !name.equals("PATH"));
        Process git = builder.start();
        String output = new String(git.getInputStream().readAllBytes(), UTF_8);
        assertThat(git.waitFor()).as(output).isZero();
    }

    private static String sha256(byte[] bytes) throws Exception {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    }
}
