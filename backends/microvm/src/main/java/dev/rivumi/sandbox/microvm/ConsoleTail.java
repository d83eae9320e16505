package dev.rivumi.sandbox.microvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.sandbox.internal.SandboxTexts;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;

/** The end of what a machine and its monitor have printed. Thread-safe. */
final class ConsoleTail {
    private static final int KEPT_CHARACTERS = 16 << 10;
    private static final int QUOTED_LINES = 9;
    private static final int LINE_LENGTH = 180;
    private static final String PANIC = "Kernel panic - not syncing";

    /** What the guest's init prints. The kernel quotes the names of processes, but none is this long. */
    private static final String OUT_OF_MEMORY = "rivumi-guest: the memory limit ended the supervisor";

    private final StringBuilder tail = new StringBuilder();

    /** Reads to the end, so that a full pipe never stalls the machine. */
    void drain(InputStream output) {
        byte[] buffer = new byte[4096];
        try (output) {
            for (int size = output.read(buffer); size >= 0; size = output.read(buffer)) {
                append(new String(buffer, 0, size, ISO_8859_1));
            }
        } catch (IOException ignored) {
            // The monitor was killed, and what it had printed is kept.
        }
    }

    synchronized boolean reportsOutOfMemory() {
        return tail.indexOf(OUT_OF_MEMORY) >= 0;
    }

    /** Returns the last lines as one. After a panic they end with its reason, since a long trace follows that. */
    synchronized String lastLines() {
        List<String> lines =
                tail.toString().lines().filter(line -> !line.isBlank()).toList();
        int end = lines.stream()
                .filter(line -> line.contains(PANIC))
                .findFirst()
                .map(line -> lines.indexOf(line) + 1)
                .orElse(lines.size());
        return lines.subList(Math.max(0, end - QUOTED_LINES), end).stream()
                .map(line -> SandboxTexts.printable(line.substring(0, Math.min(line.length(), LINE_LENGTH))))
                .collect(Collectors.joining(" | "));
    }

    private synchronized void append(String text) {
        tail.append(text).delete(0, Math.max(0, tail.length() - KEPT_CHARACTERS));
    }
}
