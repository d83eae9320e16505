package dev.rivumi.git.inside;

import static dev.rivumi.git.inside.Workspace.file;
import static dev.rivumi.git.inside.Workspace.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GitFoldersTest {
    private final GitFolders folders = new GitFolders();
    private final AtomicInteger reads = new AtomicInteger();

    @TempDir
    Path temp;

    @Test
    void everydayCommandsWork() throws Exception {
        Tree files = tree(
                file(".gitignore", "*.log\n"), file("kept.log", "x"), file("src/a.py", "a\n"), Entry.link("l", "src"));
        Workspace inside =
                layOut(files, tree(file("tag", "v1.2.0\n")), List.of()).assertSoundAndClean();

        assertThat(inside.git("ls-files")).isEqualTo(".gitignore\nkept.log\nl\nsrc/a.py");
        assertThat(inside.git("log", "--format=%D")).isEqualTo("HEAD -> main, tag: v1.2.0");
        assertThat(inside.git("describe", "--dirty")).isEqualTo("v1.2.0");
        inside.write("src/a.py", "b\n");
        assertThat(inside.git("diff")).endsWith("-a\n+b");
        inside.git("stash");
        assertThat(inside.root().resolve("src/a.py")).hasContent("a");
        inside.git("stash", "pop");
        inside.git("mv", "src", "lib");
        inside.git("commit", "-am", "Move");
        assertThat(inside.git("describe", "--tags")).startsWith("v1.2.0-1-g");
    }

    @Test
    void noFilesGiveAnEmptyCommit() throws Exception {
        assertThat(layOut(Tree.EMPTY).assertSoundAndClean().git("rev-list", "--count", "HEAD"))
                .isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 40, 900})
    void theCommitHasTheTreeThatGitWouldWrite(int count) throws Exception {
        Random random = new Random(count);
        // Names around '/' in byte order, and two whose order in UTF-16 is the reverse of that in UTF-8.
        List<String> names = List.of("a", "A", "a-", "a.b", "a0", "a b", "\uFF21", "\uD83D\uDE00");
        Map<String, Entry> entries = new HashMap<>();
        while (entries.size() < count) {
            StringBuilder path = new StringBuilder();
            for (int depth = random.nextInt(4); depth > 0; depth--) {
                path.append(names.get(random.nextInt(names.size()))).append('/');
            }
            path.append(names.get(random.nextInt(names.size()))).append(".f");
            byte[] bytes = new byte[random.nextInt(300) == 0 ? 1_500_000 : random.nextInt(3) * random.nextInt(200)];
            random.nextBytes(bytes);
            entries.put(path.toString(), Entry.file(path.toString(), random.nextBoolean(), Content.of(bytes)));
        }
        Workspace inside = layOut(Tree.of(entries.values())).assertSoundAndClean();

        inside.git("read-tree", "--empty");
        inside.git("add", "--all");
        assertThat(inside.git("write-tree")).isEqualTo(inside.git("rev-parse", "HEAD^{tree}"));
    }

    @Test
    void intendedPathsShowInTheDiffEvenWhereTheyReplaceOthers() throws Exception {
        Tree given = tree(file("a", "1\n"), file("d/x", "2\n"), file("same", "3\n"));
        Tree patched = tree(file("a/b", "4\n"), file("d", "5\n"), file("new", "6\n"), file("same", "7\n"));
        Tree git = folders.of("owner", given, Tree.EMPTY, List.of("new", "a/b", "d", "same"));
        Workspace inside = Workspace.layOut(temp, patched.plus(git));

        assertThat(inside.git("diff", "HEAD", "--name-status"))
                .isEqualTo("D\ta\nA\ta/b\nA\td\nD\td/x\nA\tnew\nM\tsame");
        assertThat(inside.git("diff", "--name-status")).isEqualTo("A\ta/b\nA\td\nA\tnew\nM\tsame");
        assertThat(inside.git("fsck", "--unreachable")).isEmpty();
    }

    @Test
    void anEditReadsOneFileAndLeavesNoStaleBlob() throws Exception {
        Tree before = manyFiles().plus(tree(counted("src/7/large", "x".repeat(2 << 20))));
        Tree first = folders.of("owner", before, Tree.EMPTY, List.of());
        Entry edited = counted("src/7/f7", "edited");
        Tree after = before.with(List.of(new Change(null, edited)));
        reads.set(0);

        Tree second = folders.of("owner", after, Tree.EMPTY, List.of());

        assertThat(reads.get()).isEqualTo(1);
        List<Entry> changed = new ArrayList<>(second.entries());
        changed.removeAll(first.entries());
        assertThat(changed).hasSize(6).allMatch(entry -> entry.size() < 1 << 20);
        assertThat(folders.of("owner", after, Tree.EMPTY, List.of())).isSameAs(second);
        assertThat(new GitFolders().of("owner", after, Tree.EMPTY, List.of())).isEqualTo(second);
        Workspace.layOut(temp, after.plus(second)).assertSoundAndClean();
    }

    @Test
    void ownersShareNothing() throws Exception {
        Tree files = manyFiles();
        folders.of("one", files, Tree.EMPTY, List.of());
        reads.set(0);

        folders.of("other", files, Tree.EMPTY, List.of());

        assertThat(reads.get()).isEqualTo(files.entries().size());
    }

    @Test
    void contentThatCannotBeReadFailsTheCallAndNotTheNext() throws Exception {
        Tree files = manyFiles();
        Content content = files.entries().get(1_500).content();
        Content lost = new Content(content.digest(), content.size()) {
            @Override
            public InputStream open() throws IOException {
                throw new IOException("the store is down");
            }
        };
        Tree broken = files.with(
                List.of(new Change(null, Entry.file(files.entries().get(1_500).path(), false, lost))));

        assertThatThrownBy(() -> folders.of("owner", broken, Tree.EMPTY, List.of()))
                .isInstanceOf(IOException.class)
                .hasMessage("the store is down");
        assertThat(folders.of("owner", files, Tree.EMPTY, List.of()))
                .isEqualTo(new GitFolders().of("owner", files, Tree.EMPTY, List.of()));
    }

    private Tree manyFiles() {
        return Tree.of(IntStream.range(0, 2_000)
                .mapToObj(i -> counted("src/" + i % 20 + "/f" + i, "file " + i))
                .toList());
    }

    private Entry counted(String path, String text) {
        Content content = file(path, text).content();
        return Entry.file(path, false, new Content(content.digest(), content.size()) {
            @Override
            public InputStream open() throws IOException {
                reads.incrementAndGet();
                return content.open();
            }
        });
    }

    private Workspace layOut(Tree files) throws IOException {
        return layOut(files, Tree.EMPTY, List.of());
    }

    private Workspace layOut(Tree files, Tree repository, List<String> intentToAdd) throws IOException {
        return Workspace.layOut(temp, files.plus(folders.of("owner", files, repository, intentToAdd)));
    }
}
