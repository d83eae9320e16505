package dev.rivumi.git.commit;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.change.FileEdit;
import dev.rivumi.core.change.FileVersion;
import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.eol.LineEndCapture;
import dev.rivumi.git.eol.LineEndConversion;
import dev.rivumi.git.eol.LineEnds;
import dev.rivumi.git.repository.GitRepository;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;

/** The commit that some changes go on top of, with the attributes that govern them. Paths are the changes' own. */
final class ParentCommit {
    private static final String ATTRIBUTES = ".gitattributes";

    private final GitRepository repository;
    private final ObjectReader reader;
    private final Spool spool;
    private final TreeEditor tree;
    private final Optional<Path> checkout;
    private final LineEnds committed;
    private final LineEnds before;
    private final LineEnds after;

    /** @param checkout the folder that was run, if the changes were made to a work tree */
    ParentCommit(
            GitRepository repository,
            ObjectReader reader,
            Spool spool,
            RevCommit commit,
            Optional<Path> checkout,
            List<FileEdit> edits)
            throws IOException {
        this.repository = repository;
        this.reader = reader;
        this.spool = spool;
        this.tree = TreeEditor.of(reader, commit.getTree());
        this.checkout = checkout;
        Set<String> names = edits.stream()
                .flatMap(edit -> Entry.foldersAbove(edit.path()).stream())
                .map(folder -> Entry.pathIn(folder, ATTRIBUTES))
                .collect(Collectors.toSet());
        Map<String, Entry> attributes = new HashMap<>();
        for (String name : names) {
            Optional<TreeEditor.Item> item =
                    find(name).filter(found -> !found.isFolder() && !found.isLink() && !found.isSubmodule());
            if (item.isPresent()) {
                attributes.put(name, Entry.file(name, false, content(item.get())));
            }
        }
        Tree settings = LineEndCapture.ofCommit(repository, commit, Tree.EMPTY);
        committed = LineEnds.of(Tree.of(attributes.values()), settings);
        for (String name : names) {
            checkedOut(name).ifPresent(content -> attributes.put(name, Entry.file(name, false, content)));
        }
        settings = checkout.isPresent() ? LineEndCapture.ofFolder(repository, Tree.EMPTY) : settings;
        before = LineEnds.of(Tree.of(attributes.values()), settings);
        edits.stream()
                .filter(edit -> names.contains(edit.path()))
                .forEach(edit -> attributes.compute(edit.path(), (path, old) -> edit.after()));
        after = LineEnds.of(Tree.of(attributes.values()), settings);
    }

    Optional<TreeEditor.Item> find(String path) throws IOException {
        return tree.find(repository.prefix() + path);
    }

    boolean isInSubmodule(String path) throws IOException {
        return tree.obstacle(repository.prefix() + path)
                .filter(TreeEditor.Item::isSubmodule)
                .isPresent();
    }

    /** Returns an attribute under which git would store other bytes than Rivumi can. */
    Optional<String> filter(String path) throws IOException {
        for (LineEnds rules : List.of(committed, before, after)) {
            Optional<String> attribute = rules.otherConversion(path);
            if (attribute.isPresent()) {
                return attribute;
            }
        }
        return Optional.empty();
    }

    /** Returns whether the run's original file was the committed one, in any form that git takes for the same. */
    boolean holds(String path, FileVersion original) throws IOException {
        TreeEditor.Item item = find(path).orElse(null);
        if (item == null || item.isFolder() || item.isSubmodule() || item.isLink() != original.isLink()) {
            return false;
        }
        boolean modesCount = checkout.isEmpty() || repository.config().getBoolean("core", "fileMode", true);
        if (modesCount && FileMode.EXECUTABLE_FILE.equals(item.mode().getBits()) != original.executable()) {
            return false;
        }
        Content blob = content(item);
        LineEndConversion.Kind kind = item.isLink()
                ? LineEndConversion.Kind.BINARY
                : before.conversion(path).kind();
        LineEndConversion withCrlf = new LineEndConversion(kind, true, false);
        if (blob.digest().equals(original.digest())
                || withCrlf.toCheckout(blob).digest().equals(original.digest())) {
            return true;
        }
        // Mixed line ends cannot be told from the blob.
        Optional<Content> file =
                checkedOut(path).filter(content -> content.digest().equals(original.digest()));
        return file.isPresent() && withCrlf.toStored(file.get()).equals(blob);
    }

    /** Returns how git would store a path's new content. */
    LineEndConversion conversion(String path) throws IOException {
        LineEndConversion conversion = after.conversion(path);
        Optional<TreeEditor.Item> item = find(path).filter(found -> !found.isFolder() && !found.isSubmodule());
        boolean blobHasCrlf = conversion.kind() != LineEndConversion.Kind.BINARY
                && item.isPresent()
                && conversion.normalizes(content(item.get()));
        return new LineEndConversion(conversion.kind(), conversion.crlf(), blobHasCrlf);
    }

    private Content content(TreeEditor.Item item) throws IOException {
        try (InputStream in = reader.open(item.id()).openStream()) {
            return spool.add(in);
        }
    }

    private Optional<Content> checkedOut(String path) throws IOException {
        Path file = checkout.isPresent() ? HostPaths.resolve(checkout.get(), path) : null;
        if (file == null
                || !Files.isRegularFile(file, NOFOLLOW_LINKS)
                || !file.toRealPath().equals(file)) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            return Optional.of(spool.add(in));
        }
    }
}
