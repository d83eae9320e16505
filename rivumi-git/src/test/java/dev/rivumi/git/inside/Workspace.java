package dev.rivumi.git.inside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.load.RealGit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Files and their {@code .git} on disk, as a sandbox would have them. */
record Workspace(Path root) {
    static Entry file(String path, String text) {
        return Entry.text(path, text);
    }

    static Tree tree(Entry... entries) {
        return Tree.of(List.of(entries));
    }

    static Workspace layOut(Path parent, Tree tree) throws IOException {
        Path root = Files.createTempDirectory(parent, "workspace");
        RealGit.write(root, tree.entries().toArray(Entry[]::new));
        return new Workspace(root);
    }

    /** Runs git with no settings but the repository's own. */
    String git(String... arguments) throws Exception {
        return RealGit.run(
                        root,
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .stripTrailing();
    }

    void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }

    /** Asserts that git finds nothing broken, nothing unreachable and nothing changed. */
    Workspace assertSoundAndClean() throws Exception {
        assertThat(git("fsck", "--full", "--strict", "--unreachable", "--no-reflogs"))
                .isEmpty();
        assertThat(git("status", "--porcelain", "--ignored")).isEmpty();
        return this;
    }
}
