package dev.rivumi.runtime.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqliteContentTest extends ContentContract {
    @Override
    TestDatabase newDatabase() {
        return TestDatabase.sqlite(folder);
    }

    @Test
    void collectedContentLeavesTheFolder() throws IOException {
        String secret = "what the caller's file said";
        Tree kept = files(2, 50, 10);
        Tree note = Tree.of(List.of(Entry.file("note", false, Content.of(secret.getBytes(UTF_8)))));
        store.endings().cancel(submit(note.plus(files(1, 10, MB))));
        submit(kept);
        assertThat(folderAsText().contains(secret)).isTrue();

        collect();

        assertThat(folderAsText().length()).isLessThan(MB);
        assertThat(folderAsText().contains(secret)).isFalse();
        assertNextRunHas(kept);
    }

    /** Another process reads, because closing a file here would drop SQLite's locks on it. */
    private String folderAsText() throws IOException {
        Process cat = new ProcessBuilder("sh", "-c", "cat *")
                .directory(folder.toFile())
                .start();
        try (InputStream bytes = cat.getInputStream()) {
            return new String(bytes.readAllBytes(), ISO_8859_1);
        }
    }
}
