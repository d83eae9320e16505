package dev.rivumi.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Page;
import dev.rivumi.runtime.store.payload.PayloadInvariants;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.util.Arrays;
import java.util.List;

/** By the first byte, the rest is a stored request of that version (1 or 2) or a tree's page (P). All else is a cursor. */
public final class StoredDataFuzzer {
    private StoredDataFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        byte[] rest = Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
        switch (input.length == 0 ? 0 : input[0]) {
            case 1 -> PayloadInvariants.checkFirstFormat(rest);
            case 2 -> PayloadInvariants.checkFields(rest);
            case 'P' -> page(rest);
            default -> cursor(new String(input, UTF_8));
        }
    }

    private static void page(byte[] bytes) {
        List<Entry> entries;
        try {
            entries = Page.decode(bytes, (digest, size) -> Content.EMPTY);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException refused) {
            return;
        }
        assertThat(entries.stream()
                        .mapToInt(entry ->
                                entry.path().length() + entry.linkTarget().length())
                        .sum())
                .isLessThanOrEqualTo(bytes.length);
    }

    private static void cursor(String text) {
        PageCursor cursor;
        try {
            cursor = PageCursor.parse(text);
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageStartingWith("That is not a cursor.");
            return;
        }
        assertThat(text).matches("0*\\Q" + cursor.text() + "\\E");
    }
}
