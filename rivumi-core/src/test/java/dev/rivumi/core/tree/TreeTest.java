package dev.rivumi.core.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TreeTest {
    @Test
    void changesGiveTheTreeThatAMapDoes() {
        Random random = new Random(1);
        Map<String, Entry> expected = new HashMap<>();
        Tree tree = Tree.EMPTY;
        for (int round = 0; round < 200; round++) {
            List<Change> changes = new ArrayList<>();
            for (int name : random.ints(5, 0, 30).distinct().toArray()) {
                Entry after = file("d/" + name, "round " + round);
                Entry before = expected.put(after.path(), after);
                boolean deletes = before != null && random.nextBoolean();
                changes.add(new Change(before, deletes ? null : after));
                expected.remove(deletes ? after.path() : "");
            }
            tree = tree.with(changes);

            assertThat(tree).isEqualTo(Tree.of(expected.values()));
        }
    }

    @Test
    void aFolderHoldsOnlyWhatIsBelowItAndNoPathStandsTwice() {
        Tree tree = Tree.of(Stream.of("a.txt", "a/b", "a/c/d", "a0", "ab/c")
                .map(path -> file(path, ""))
                .toList());

        assertThat(tree.subtree("a").entries()).extracting(Entry::path).containsExactly("b", "c/d");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> tree.plus(tree.subtree("a").under("a")));
    }

    @Test
    void anAddedFileChangesOnePageOrSplitsIt() {
        Tree tree = Tree.of(
                IntStream.range(0, 5_000).mapToObj(i -> file("src/" + i, "x")).toList());
        Tree added = tree.with(List.of(new Change(null, file("src/1a", "x"))));

        assertThat(tree.pages()).hasSizeBetween(20, 80);
        assertThat(added.pages())
                .filteredOn(page -> !tree.pages().contains(page))
                .hasSizeBetween(1, 2);
        assertThat(added.digest()).isNotEqualTo(tree.digest());
    }

    @Test
    void spooledContentOutlivesItsSpoolUnlessThatOwnsIt() throws IOException {
        byte[] bytes = new byte[300_000];
        new Random(2).nextBytes(bytes);
        Content shared;
        Content owned;
        try (Spool spool = new Spool();
                Spool owner = Spool.untilClosed()) {
            shared = spool.add(new ByteArrayInputStream(bytes));
            owned = owner.write(out -> out.write(bytes));
            assertThat(owned.toBytes()).isEqualTo(bytes);
        }

        assertThat(shared.toBytes()).isEqualTo(bytes);
        assertThat(shared.digest()).isEqualTo(Digest.of(bytes));
        assertThatIOException().isThrownBy(() -> owned.open().read());
    }

    private static Entry file(String path, String text) {
        return Entry.file(path, false, Content.of(text.getBytes(UTF_8)));
    }
}
