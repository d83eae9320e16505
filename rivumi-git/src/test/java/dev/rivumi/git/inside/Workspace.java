package dev.rivumi.git.inside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.load.RealGit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** Files and their {@code .git} on disk, as a sandbox would have them. */
record Workspace(Path root) {
    static Entry file(String path, String text) {
        return Entry.file(path, false, Content.of(text.getBytes(UTF_8)));
    }

    static Tree tree(Entry... entries) {
        return Tree.of(List.of(entries));
    }

    static Workspace layOut(Path parent, Tree tree) throws IOException {
        Path root = Files.createTempDirectory(parent, "workspace");
        for (Entry entry : tree.entries()) {
            Path target = HostPaths.resolve(root, entry.path());
            Files.createDirectories(target.getParent());
            if (entry.isLink()) {
                Files.createSymbolicLink(target, Path.of(entry.linkTarget()));
                continue;
            }
            try (InputStream in = entry.content().open()) {
                Files.copy(in, target);
            }
            if (entry.executable()) {
                Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwxr-xr-x"));
            }
        }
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
