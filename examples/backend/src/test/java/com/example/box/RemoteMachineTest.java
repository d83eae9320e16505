package com.example.box;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.box.sdk.Box;
import com.example.box.sdk.BoxCloud;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.RemoteMachine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the conformance suite cannot see of a guest that is carried over exec, upload and download. */
class RemoteMachineTest {
    private final SandboxSpec spec = SandboxSpec.builder().build();
    private final Queue<String> calls = new ConcurrentLinkedQueue<>();

    static List<String> users() throws IOException {
        return Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)
                ? List.of("app", "root")
                : List.of("app");
    }

    @AfterEach
    void deleteTheBox() {
        try {
            new BoxCloud("app").delete(spec.id(), 30_000);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void theGuidesBackendHasAtMost50LinesBesidesImports() throws IOException {
        Path source = Path.of(
                System.getProperty("rivumi.root"), "examples/backend/src/main/java/com/example/box/BoxBackend.java");

        assertThat(Files.readAllLines(source))
                .filteredOn(line -> !line.startsWith("import "))
                .hasSizeLessThanOrEqualTo(50);
    }

    @Test
    void anIdleSandboxLeavesOneCallWaitingAndMakesNoMore() throws Exception {
        try (Sandbox sandbox = connect(recorded(create("app")))) {
            assertThat(sh(sandbox, "echo busy")).isEqualTo("busy\n");

            // The calls that carried the command may still be ending, so the first count need not be zero.
            for (int count = 0; count < 5 && !calls.isEmpty(); count++) {
                calls.clear();
                Thread.sleep(2000);
            }

            assertThat(calls).isEmpty();
            assertThat(sh(sandbox, "echo awake")).isEqualTo("awake\n");
        }
    }

    @Test
    void noScriptOrItsOutputHoldsWhatTheStreamCarries() throws IOException {
        try (Sandbox sandbox = connect(recorded(create("app")))) {
            assertThat(sh(sandbox, "echo hunter2")).isEqualTo("hunter2\n");

            assertThat(calls).isNotEmpty().noneMatch(call -> call.contains("hunter2"));
        }
    }

    @ParameterizedTest
    @MethodSource("users")
    void aCommandCanTouchNeitherTheStreamNorTheGuest(String user) throws IOException {
        Box box = create(user);
        String attempts = """
                cd /var/tmp/rivumi-* || exit
                (exec <stream/out) 2>/dev/null && echo read
                (exec >stream/in) 2>/dev/null && echo wrote
                (exec >planted) 2>/dev/null && echo planted
                echo "tried as $(id -u)"
                """;
        try (Sandbox sandbox = connect(recorded(box))) {
            assertThat(sh(sandbox, attempts)).isEqualTo("tried as 1000\n");
            assertThat(sh(sandbox, "touch a ~/b /run/rivumi/c /tmp/d && $RIVUMI_GUEST isolate echo works"))
                    .isEqualTo("works\n");
            assertThat(box.exec(attempts)).as("the control").startsWith("read\nwrote\nplanted\n");
        }
    }

    @Test
    void aMachineThatCannotHoldASandboxSaysWhyAndIsDeleted() throws IOException {
        Box box = create("app");
        box.exec("chmod 500 /workspace");

        assertThatThrownBy(() -> connect(recorded(box)))
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("cannot write /workspace. Add it to the image");
        assertThat(new BoxCloud("app").list()).doesNotContain(box);
    }

    @Test
    void aDownloadThatIsCutShortEndsTheSandboxWithTheCause() throws IOException {
        Box box = create("app");
        AtomicBoolean cutsShort = new AtomicBoolean();
        RemoteMachine.Download download =
                path -> cutsShort.get() ? Arrays.copyOf(box.download(path), 1) : box.download(path);
        try (Sandbox sandbox = connect(new RemoteMachine(box::exec, box::upload, download))) {
            cutsShort.set(true);

            assertThatThrownBy(() -> sh(sandbox, "true"))
                    .isInstanceOf(SandboxException.class)
                    .hasMessageContaining("bytes came with 1");
        }
    }

    @Test
    void aParcelAboveTheCapIsNotDownloaded() throws IOException {
        Box box = create("app");
        RemoteMachine.Exec boasting = script -> script.contains(" take ") ? "courier 99999999" : box.exec(script);

        assertThatThrownBy(() -> connect(new RemoteMachine(boasting, box::upload, box::download)))
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("offered a file of 99999999 bytes");
    }

    @Test
    void aServiceThatRepeatsAScriptSendsNoBytesTwice() throws IOException {
        Box box = create("app");
        RemoteMachine.Exec repeating = script -> {
            String first = box.exec(script);
            return script.contains(" give ") ? box.exec(script) : first;
        };

        assertThatThrownBy(() -> sh(connect(new RemoteMachine(repeating, box::upload, box::download)), "true"))
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("open the uploaded file");
    }

    private Box create(String user) throws IOException {
        return new BoxCloud(user).create(spec.id(), spec.labels(), spec.lifetime());
    }

    private RemoteMachine recorded(Box box) {
        return new RemoteMachine(
                script -> {
                    String printed = box.exec(script);
                    calls.add(script + printed);
                    return printed;
                },
                (path, content) -> {
                    calls.add(path);
                    box.upload(path, content);
                },
                path -> {
                    calls.add(path);
                    return box.download(path);
                });
    }

    private Sandbox connect(RemoteMachine machine) {
        return Guest.connector("box", spec, this::deleteTheBox)
                .protections(Protection.requiredByDefault())
                .connect(machine);
    }

    private static String sh(Sandbox sandbox, String script) {
        return sandbox.run(Command.of("sh", "-c", "exec 2>&1; " + script))
                .stdout()
                .text();
    }
}
