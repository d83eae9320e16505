package dev.rivumi.sandbox.guest;

import static dev.rivumi.sandbox.guest.FailureAssertions.assertFails;
import static dev.rivumi.sandbox.guest.GuestFixture.sh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FilesTest {
    private final Sandbox sandbox = GuestFixture.PID_1.open();

    @AfterEach
    void close() {
        sandbox.close();
    }

    @Test
    void bytesComeBackIdenticalAndOverTheCapIsAnError() {
        byte[] random = new byte[5 << 20];
        new Random(2).nextBytes(random);
        byte[] everyByte = new byte[256];
        for (int i = 0; i < everyByte.length; i++) {
            everyByte[i] = (byte) i;
        }

        sandbox.write(List.of(SandboxFile.of("big", random), SandboxFile.of("a.txt", everyByte)));

        assertThat(sandbox.read("big", random.length)).isEqualTo(random);
        assertThat(sandbox.read("/workspace/./a.txt", 256)).isEqualTo(everyByte);
        assertFails(Kind.LIMIT_EXCEEDED, "'big'", () -> sandbox.read("big", random.length - 1));
        assertFails(Kind.LIMIT_EXCEEDED, "10 bytes", () -> sandbox.read("/proc/version", 10));
    }

    @Test
    void aRandomTreeSurvivesWriteWalkAndRead() {
        Random random = new Random(3);
        Map<String, byte[]> tree = new LinkedHashMap<>();
        int[] sizes = {0, 1, 100, 4096, 65535, 65536, 65537};
        for (int i = 0; i < 1500; i++) {
            byte[] content = new byte[sizes[random.nextInt(i % 10 == 0 ? sizes.length : 3)]];
            random.nextBytes(content);
            String folder = i % 2 == 0 ? "one" : "d" + random.nextInt(700) + "/é " + random.nextInt(2);
            tree.put(folder + "/" + "n".repeat(200) + "\n😀" + i, content);
        }

        sandbox.write(tree.entrySet().stream()
                .map(file -> SandboxFile.of(file.getKey(), file.getValue()))
                .toList());

        assertThat(sandbox.walk("", path -> true, 10_000).stream()
                        .filter(entry -> entry.type() == FileInfo.Type.FILE)
                        .map(FileInfo::path)
                        .sorted())
                .isEqualTo(tree.keySet().stream().sorted().toList());
        List<String> order = new ArrayList<>();
        sandbox.read(tree.keySet(), 65537, (path, bytes) -> {
            order.add(path);
            assertThat(bytes).isEqualTo(tree.get(path));
        });
        assertThat(order).isEqualTo(List.copyOf(tree.keySet()));
    }

    @Test
    void aWalkGivesEachKindParentsFirstAndEntersOnlyWhatIsAccepted() {
        sandbox.write(List.of(
                SandboxFile.of("bin/gradlew", "#!").withMode(0755),
                SandboxFile.of("skipped/inner", ""),
                SandboxFile.link("link", "/tmp")));
        sh(sandbox, "mkfifo fifo; truncate -s 1T sparse");

        assertThat(sandbox.walk(".", path -> !path.equals("skipped"), 6))
                .containsExactly(
                        FileInfo.of("bin", FileInfo.Type.FOLDER, 0, 0755, ""),
                        FileInfo.of("fifo", FileInfo.Type.SPECIAL, 0, 0644, ""),
                        FileInfo.of("link", FileInfo.Type.LINK, 0, 0777, "/tmp"),
                        FileInfo.of("skipped", FileInfo.Type.FOLDER, 0, 0755, ""),
                        FileInfo.of("sparse", FileInfo.Type.FILE, 1L << 40, 0644, ""),
                        FileInfo.of("bin/gradlew", FileInfo.Type.FILE, 2, 0755, ""));
        assertFails(Kind.LIMIT_EXCEEDED, "more than 6", () -> sandbox.walk(".", path -> true, 6));
        assertThat(sandbox.walk("/", path -> path.equals("opt"), 100))
                .extracting(FileInfo::path)
                .contains("workspace", "opt/guest");
    }

    @Test
    void nothingFollowsALinkOrWaitsOnAFifo() {
        sh(
                sandbox,
                "echo outside >/tmp/file; ln -s /tmp/file link; ln -s /tmp folder; mkfifo fifo; truncate -s 1T sparse");

        for (String path : List.of("link", "folder/file", "fifo", "/dev/zero", "/tmp", "a/../link")) {
            assertFails(Kind.BAD_PATH, path, () -> sandbox.read(path, 100));
        }
        assertFails(Kind.LIMIT_EXCEEDED, "sparse", () -> sandbox.read("sparse", Integer.MAX_VALUE));
        assertFails(Kind.NOT_FOUND, "absent", () -> sandbox.read("absent/file", 100));
        assertFails(Kind.NOT_FOUND, "absent", () -> sandbox.walk("absent", path -> true, 100));
        assertFails(Kind.BAD_PATH, "folder", () -> sandbox.walk("folder", path -> true, 100));
        assertFails(Kind.BAD_PATH, "fifo", () -> sandbox.walk("fifo", path -> true, 100));
        assertFails(Kind.BAD_PATH, "folder/file", () -> write("folder/file", "through"));

        write("link", "replaced");
        write("fifo", "replaced");
        assertThat(sh(sandbox, "cat /tmp/file link fifo")).isEqualTo("outside\nreplacedreplaced");
    }

    @Test
    void whatACommandLockedIsStillReachedAndStaysLocked() {
        write("a/b/secret", "kept");
        assertThat(sh(sandbox, "ln -s /opt/guest a/link; chmod 000 a/b/secret a/b a; cat a/b/secret"))
                .contains("denied");

        assertThat(sandbox.read("a/b/secret", 4)).asString(UTF_8).isEqualTo("kept");
        assertFails(Kind.BAD_PATH, "link", () -> sandbox.read("a/link", 1 << 20));
        write("a/b/secret", "again");
        write("a/new/file", "");

        assertThat(sandbox.walk(".", path -> true, 10))
                .extracting(entry -> entry.path() + " " + Integer.toOctalString(entry.mode()))
                .containsExactly("a 0", "a/b 0", "a/link 777", "a/new 755", "a/b/secret 644", "a/new/file 644");
    }

    @Test
    void aNameThatIsNotUtf8IsEscapedAndCanBeRead() {
        sh(sandbox, "printf latin >\"$(printf 'caf\\351')\"");

        String name = sandbox.walk(".", path -> true, 1).get(0).path();

        assertThat(name).isEqualTo("caf" + (char) 0xDCE9);
        assertThat(sandbox.read(name, 5)).asString(UTF_8).isEqualTo("latin");
    }

    @Test
    void aWriteThatFailsLosesNothingAndLeavesNoShortFile() {
        write("old", "intact");
        write("folder/inner", "");
        byte[] tooBig = new byte[40 << 20];

        assertFails(Kind.LIMIT_EXCEEDED, "old", () -> sandbox.write(List.of(SandboxFile.of("old", tooBig))));
        assertFails(Kind.LIMIT_EXCEEDED, "new", () -> sandbox.write(List.of(SandboxFile.of("new", tooBig))));
        assertFails(Kind.BAD_PATH, "is a folder", () -> write("folder", ""));
        assertFails(Kind.BAD_PATH, "read-only", () -> write("/usr/planted", ""));
        assertFails(Kind.BAD_PATH, "too long", () -> write("x".repeat(256), ""));
        assertFails(Kind.BAD_PATH, "too long", () -> write("x/".repeat(3000), ""));

        assertThat(sh(sandbox, "ls -A; cat old")).isEqualTo("folder\nold\nintact");
    }

    @Test
    void aTreeTooDeepToNameIsRefused() {
        sh(sandbox, "python3 -c 'import os\nfor _ in range(30): os.mkdir(200 * \"d\"); os.chdir(200 * \"d\")'");

        assertFails(Kind.LIMIT_EXCEEDED, "longer than 4095", () -> sandbox.walk(".", path -> true, 100));
    }

    @Test
    void aWalkOfManyLongPathsIsRefusedBeforeItFillsTheHeap() {
        sh(sandbox, """
                python3 -c 'import os
                for _ in range(15): os.mkdir(250 * "d"); os.chdir(250 * "d")
                for i in range(6000): open(str(i), "w")'""");

        assertFails(Kind.LIMIT_EXCEEDED, "256 characters", () -> sandbox.walk(".", path -> true, 100_000));
    }

    @Test
    void aCallerThatThrowsLeavesTheSandboxUsable() {
        sandbox.write(List.of(SandboxFile.of("big", new byte[8 << 20])));
        RuntimeException enough = new IllegalStateException("enough");
        Iterable<SandboxFile> failing = () -> Stream.<SandboxFile>generate(() -> {
                    throw enough;
                })
                .iterator();

        assertThatThrownBy(() -> sandbox.write(failing)).isSameAs(enough);
        assertThatThrownBy(() -> sandbox.read(List.of("big", "big", "big"), 8 << 20, (path, bytes) -> {
                    throw enough;
                }))
                .isSameAs(enough);

        assertThat(sh(sandbox, "ls")).isEqualTo("big\n");
    }

    private void write(String path, String text) {
        sandbox.write(List.of(SandboxFile.of(path, text)));
    }
}
