package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.MIB;
import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** F, continued: files as streams. */
final class StreamRules {
    static final List<Rule> ALL = List.of(
            new Rule("F13", "files stream in and out, and unread bytes are skipped", StreamRules::streams),
            new Rule("F14", "a source of the wrong size leaves no file and replaces none", StreamRules::leavesNoPart),
            new Rule("F15", "a stream is capped, and survives a consumer that fails", StreamRules::capsAndSurvives),
            new Rule("F16", "a stream of unknown length is written whole or not at all", StreamRules::writesAny),
            new Rule("F17", "a file is opened as a stream, which may be closed early", StreamRules::opens));

    private StreamRules() {}

    private static void streams(RuleTrial trial) {
        byte[] bytes = RuleTrial.randomBytes(3 * MIB + 1);
        trial.write(streamed(trial, "skipped", bytes.length, bytes), streamed(trial, "whole", bytes.length, bytes));
        List<byte[]> read = new ArrayList<>();
        trial.sandbox().stream(
                List.of(trial.path("skipped"), trial.path("whole")),
                Long.MAX_VALUE,
                (path, content) -> read.add(content.readNBytes(read.isEmpty() ? 1 : 4 * MIB)));
        assertArrayEquals(new byte[] {bytes[0]}, read.get(0));
        assertArrayEquals(bytes, read.get(1));
    }

    private static void leavesNoPart(RuleTrial trial) {
        trial.write(SandboxFile.of(trial.path("tree/old"), "kept"));
        for (String name : List.of("tree/old", "tree/new")) {
            for (int stated : new int[] {0, MIB / 2, MIB + 1}) {
                SandboxFile wrong = streamed(trial, name, stated, new byte[MIB]);
                assertThrows(UncheckedIOException.class, () -> trial.write(wrong), "1 MiB stated as " + stated);
            }
        }
        assertEquals(
                List.of("old"),
                trial.sandbox().walk(trial.path("tree"), folder -> true, 10).stream()
                        .map(FileInfo::path)
                        .toList());
        assertEquals("kept", trial.text("tree/old"));
    }

    private static void capsAndSurvives(RuleTrial trial) {
        List<String> paths = List.of(trial.path("file"));
        trial.write(SandboxFile.of(paths.get(0), "x".repeat(MIB)));
        assertFails(
                Kind.LIMIT_EXCEEDED,
                "streaming past the cap",
                () -> trial.sandbox().stream(paths, MIB - 1, (path, content) -> {}));
        assertThrows(
                UncheckedIOException.class,
                () -> trial.sandbox().stream(paths, MIB, (path, content) -> {
                    throw new IOException("The consumer's disk is full.");
                }));
        assertEquals(MIB, trial.text("file").length());
    }

    @SuppressWarnings("InputStreamSlowMultibyteRead") // Its first read fails.
    private static void writesAny(RuleTrial trial) {
        byte[] bytes = RuleTrial.randomBytes(MIB + 1);
        RuleTrial.unlessUnsupported(() -> {
            trial.sandbox().write(trial.path("empty"), InputStream.nullInputStream());
            return true;
        });
        trial.sandbox().write(trial.path("file"), new ByteArrayInputStream(bytes));
        InputStream breaks = new SequenceInputStream(new ByteArrayInputStream(new byte[MIB]), new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("The download was cut.");
            }
        });
        assertThrows(UncheckedIOException.class, () -> trial.sandbox().write(trial.path("file"), breaks));
        assertArrayEquals(bytes, trial.sandbox().read(trial.path("file"), 2 * MIB));
        assertEquals("", trial.text("empty"));
    }

    private static void opens(RuleTrial trial) throws IOException {
        byte[] bytes = RuleTrial.randomBytes(3 * MIB);
        String path = trial.path("file");
        trial.write(SandboxFile.of(path, bytes));
        try (InputStream left =
                        RuleTrial.unlessUnsupported(() -> trial.sandbox().open(path, bytes.length));
                InputStream whole = trial.sandbox().open(path, bytes.length)) {
            assertEquals(Byte.toUnsignedInt(bytes[0]), left.read());
            assertArrayEquals(bytes, whole.readAllBytes());
        }
        assertFails(
                Kind.NOT_FOUND, "opening a missing file", () -> trial.sandbox().open(trial.path("missing"), 1));
        assertFails(Kind.LIMIT_EXCEEDED, "reading past the cap", () -> {
            try (InputStream capped = trial.sandbox().open(path, MIB)) {
                capped.readAllBytes();
            }
        });
    }

    private static SandboxFile streamed(RuleTrial trial, String name, int size, byte[] bytes) {
        return SandboxFile.of(trial.path(name), size, () -> new ByteArrayInputStream(bytes));
    }
}
