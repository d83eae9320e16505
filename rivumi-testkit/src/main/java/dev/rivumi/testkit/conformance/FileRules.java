package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.MIB;
import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** F: files in and out. */
final class FileRules {
    static final List<Rule> ALL = List.of(
            new Rule("F1", "any bytes come back identical, whatever the file is called", FileRules::keepsBytes),
            new Rule("F2", "a file of exactly the cap is read, and a longer one is an error", FileRules::capsReads),
            new Rule("F3", "writing replaces a file's content and mode", FileRules::replaces),
            new Rule("F4", "many files with awkward names come back in order", FileRules::keepsNames),
            new Rule("F5", "a missing path, a folder and '..' are refused", FileRules::refusesBadPaths),
            new Rule("F6", "reading and walking follow no link", FileRules::readsNoLink),
            new Rule("F7", "writing follows no link", FileRules::writesThroughNoLink),
            new Rule("F8", "a walk lists parents first, prunes and is capped", FileRules::walks),
            new Rule("F9", "commands can run, change and delete what was written", FileRules::belongToCommands),
            new Rule("F10", "a FIFO or a huge sparse file is refused at once", FileRules::refusesTraps),
            new Rule("F11", "a name that is not UTF-8 never passes for a valid one", FileRules::marksInvalidNames),
            new Rule("F12", "a secret file is private, and a command can remove it", FileRules::holdsSecrets));

    private FileRules() {}

    private static void keepsBytes(RuleTrial trial) {
        byte[] everyByte = new byte[256];
        IntStream.range(0, 256).forEach(i -> everyByte[i] = (byte) i);
        Map<String, byte[]> files = Map.of(
                "random.bin",
                RuleTrial.randomBytes(5 * MIB),
                "a.txt",
                everyByte,
                "bom.txt",
                "\uFEFFline\r\n".getBytes(UTF_8),
                "empty",
                new byte[0]);
        files.forEach((name, bytes) -> {
            trial.write(SandboxFile.of(trial.path(name), bytes));
            assertArrayEquals(bytes, trial.sandbox().read(Sandbox.WORKSPACE + "/" + trial.path(name), 8 * MIB), name);
        });
    }

    private static void capsReads(RuleTrial trial) {
        String path = trial.path("file");
        trial.write(SandboxFile.of(path, new byte[100_000]));
        assertUnreadable(trial, Kind.LIMIT_EXCEEDED, "file", 99_999);
        assertEquals(100_000, trial.sandbox().read(path, 100_000).length);
    }

    private static void replaces(RuleTrial trial) {
        for (int mode : new int[] {0755, 0444, 0600}) {
            String content = "x".repeat(mode);
            trial.write(SandboxFile.of(trial.path("tree/file"), content).withMode(mode));
            assertEquals(content, trial.text("tree/file"));
            assertEquals(List.of(FileInfo.of("file", FileInfo.Type.FILE, content.length(), mode, "")), walkTree(trial));
        }
    }

    private static void keepsNames(RuleTrial trial) {
        List<String> names = new ArrayList<>(List.of(
                "with space", "日本語/🙂.txt", "-rf", "it's \"$(x)\"", "two\nlines", "a%20b#c?d", "back\\slash", "*"));
        names.add("long".repeat(60) + "/" + "n".repeat(255));
        IntStream.range(0, 40).forEach(i -> names.add("deep/er/" + i * 7 % 40));
        List<String> paths =
                names.stream().map(name -> trial.path("tree/" + name)).toList();
        trial.sandbox()
                .write(paths.stream().map(path -> SandboxFile.of(path, path)).toList());

        List<String> read = new ArrayList<>();
        Thread caller = Thread.currentThread();
        trial.sandbox().read(paths, MIB, (path, bytes) -> {
            assertSame(caller, Thread.currentThread(), "the consumer's thread");
            assertEquals(path, new String(bytes, UTF_8));
            read.add(path);
        });
        assertEquals(paths, read);
        assertEquals(
                Set.copyOf(names),
                walkTree(trial).stream()
                        .filter(entry -> entry.type() == FileInfo.Type.FILE)
                        .map(FileInfo::path)
                        .collect(Collectors.toSet()));
    }

    private static void refusesBadPaths(RuleTrial trial) {
        trial.write(SandboxFile.of(trial.path("folder/file"), "kept"));
        assertUnreadable(trial, Kind.NOT_FOUND, "missing", MIB);
        assertUnreadable(trial, Kind.BAD_PATH, "folder", MIB);
        assertFails(Kind.NOT_FOUND, "walking a missing folder", () -> walkTree(trial));
        assertFails(Kind.BAD_PATH, "walking a file", () -> walk(trial, "folder/file"));
        assertFails(
                Kind.BAD_PATH,
                "writing below a file",
                () -> trial.write(SandboxFile.of(trial.path("folder/file/below"), "")));
        assertThrows(RuntimeException.class, () -> trial.text("folder/../folder/file"), "reading through '..'");
        assertEquals("kept", trial.text("folder/file"));
    }

    private static void readsNoLink(RuleTrial trial) {
        writeLinks(trial);
        assertUnreadable(trial, Kind.BAD_PATH, "tree/to-file", MIB);
        assertUnreadable(trial, Kind.BAD_PATH, "tree/to-folder/file", MIB);
        assertFails(Kind.BAD_PATH, "walking a link", () -> walk(trial, "tree/to-folder"));
        assertEquals(
                Set.of("LINK to-file ../outside/file", "LINK to-folder ../outside"),
                walkTree(trial).stream()
                        .map(entry -> entry.type() + " " + entry.path() + " "
                                + entry.linkTarget().orElse(""))
                        .collect(Collectors.toSet()));
    }

    private static void writesThroughNoLink(RuleTrial trial) {
        writeLinks(trial);
        assertFails(
                Kind.BAD_PATH,
                "writing through a link",
                () -> trial.write(SandboxFile.of(trial.path("tree/to-folder/file"), "changed")));
        trial.write(SandboxFile.of(trial.path("tree/to-file"), "replaced"));
        assertEquals("replaced", trial.text("tree/to-file"));
        assertEquals("original", trial.text("outside/file"));
    }

    private static void walks(RuleTrial trial) {
        Stream.of("a/b/file", "a/pruned/file", ".hidden")
                .forEach(name -> trial.write(SandboxFile.of(trial.path("tree/" + name), "")));
        Function<Integer, List<FileInfo>> walk =
                most -> trial.sandbox().walk(trial.path("tree"), folder -> !folder.equals("a/pruned"), most);
        assertFails(Kind.LIMIT_EXCEEDED, "walking 5 entries with a cap of 4", () -> walk.apply(4));
        List<String> paths = walk.apply(5).stream().map(FileInfo::path).toList();
        assertEquals(
                List.of(".hidden", "a", "a/b", "a/b/file", "a/pruned"),
                paths.stream().sorted().toList());
        assertTrue(
                paths.indexOf("a") < paths.indexOf("a/b") && paths.indexOf("a/b") < paths.indexOf("a/b/file"),
                "parents do not come first in " + paths);
    }

    private static void belongToCommands(RuleTrial trial) {
        String script = "#!/bin/sh\nset -e; echo more >> tree/kept; rm tree/doomed; echo new > tree/new\n";
        trial.write(
                SandboxFile.of(trial.path("gradlew"), script).withMode(0755),
                SandboxFile.of(trial.path("tree/kept"), "some\n"),
                SandboxFile.of(trial.path("tree/doomed"), ""));
        RuleTrial.outputOf(trial.run(Command.of("./gradlew")));
        assertEquals("some\nmore\nnew\n", trial.text("tree/kept") + trial.text("tree/new"));
        assertUnreadable(trial, Kind.NOT_FOUND, "tree/doomed", MIB);
    }

    private static void refusesTraps(RuleTrial trial) {
        trial.sh("mkdir tree && mkfifo tree/fifo && dd if=/dev/null of=tree/sparse bs=1048576 seek=1024");
        BackgroundCall.within(trial.maxWait(), "reading a FIFO and a sparse file", () -> {
            assertUnreadable(trial, Kind.BAD_PATH, "tree/fifo", MIB);
            assertUnreadable(trial, Kind.LIMIT_EXCEEDED, "tree/sparse", MIB);
        });
        assertEquals(
                Set.of("SPECIAL 0", "FILE " + 1024 * MIB),
                walkTree(trial).stream()
                        .map(entry -> entry.type() + " " + entry.size())
                        .collect(Collectors.toSet()));
    }

    private static void marksInvalidNames(RuleTrial trial) {
        assumeTrue(
                trial.run(trial.script("mkdir tree && touch \"tree/$(printf 'a\\377')\""))
                        .succeeded(),
                "the sandbox's file system takes only UTF-8 names");
        assertEquals(
                List.of("a\uDCFF"), walkTree(trial).stream().map(FileInfo::path).toList());
    }

    private static void holdsSecrets(RuleTrial trial) {
        String path = Sandbox.SECRETS + "/conformance";
        trial.write(SandboxFile.of(path, "secret").withMode(0600));
        assertEquals("-rw-------\nsecret", trial.sh("ls -l \"$1\" | cut -c1-10 && cat \"$1\" && rm \"$1\"", path));
        assertFails(
                Kind.NOT_FOUND,
                "reading a removed secret",
                () -> trial.sandbox().read(path, MIB));
    }

    private static void writeLinks(RuleTrial trial) {
        trial.write(
                SandboxFile.of(trial.path("outside/file"), "original"),
                SandboxFile.link(trial.path("tree/to-file"), "../outside/file"),
                SandboxFile.link(trial.path("tree/to-folder"), "../outside"));
    }

    private static List<FileInfo> walkTree(RuleTrial trial) {
        return walk(trial, "tree");
    }

    private static List<FileInfo> walk(RuleTrial trial, String name) {
        return trial.sandbox().walk(trial.path(name), folder -> true, 1_000);
    }

    private static void assertUnreadable(RuleTrial trial, Kind kind, String name, int cap) {
        SandboxException failure =
                assertFails(kind, "reading " + name, () -> trial.sandbox().read(trial.path(name), cap));
        assertTrue(String.valueOf(failure.getMessage()).contains(name), "the path is not named in: " + failure);
    }
}
