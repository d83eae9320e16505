package dev.rivumi.git.eol;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.repository.GitIndex;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.git.repository.SmallFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ObjectId;

/** Notes, as entries for a request's repository tree, all that {@link LineEnds} needs and the files do not hold. */
public final class LineEndCapture {
    private static final int MAX_REMEMBERED = 100_000;

    /** By a content's digest or a blob's id, so that an unchanged file is not read for each request. */
    private static final Map<Object, LineCounts> COUNTED = new ConcurrentHashMap<>();

    private interface Bytes {
        InputStream open() throws IOException;
    }

    private interface BlobOf {
        Optional<LineCounts> count(Entry file) throws IOException;
    }

    private interface AttributesOf {
        Content folder(String path) throws IOException;
    }

    private LineEndCapture() {}

    /** Notes it for files as they are in the work tree, below the repository's prefix. */
    public static Tree ofFolder(GitRepository repository, Tree files) throws IOException {
        Path top = repository.workTree().orElseThrow();
        Tree settings = settings(
                repository,
                folder -> read(HostPaths.locate(top, folder).resolve(GitAttributes.FILE_NAME), NOFOLLOW_LINKS));
        return withCrlfBlobs(settings, files, file -> countInIndex(repository, file));
    }

    /** Notes it for a commit's files below the repository's prefix, as they are stored. */
    public static Tree ofCommit(GitRepository repository, ObjectId commit, Tree blobs) throws IOException {
        Tree settings = settings(
                repository,
                folder -> read(repository.openCommitted(commit, Entry.pathIn(folder, GitAttributes.FILE_NAME))));
        return withCrlfBlobs(settings, blobs, file -> Optional.of(count(file)));
    }

    private static Tree settings(GitRepository repository, AttributesOf attributes) throws IOException {
        Config config = repository.config();
        String named = config.getString("core", null, "attributesFile");
        Path global = named == null
                ? repository.environment().userFile("attributes")
                : repository.environment().locate(repository.workTree().orElse(repository.commonFolder()), named);
        List<Entry> entries = new ArrayList<>();
        entries.add(Entry.text(LineEnds.AUTOCRLF, autocrlf(config)));
        entries.add(Entry.text(LineEnds.EOL, textIsCrlf(config) ? "crlf" : ""));
        entries.add(Entry.text(LineEnds.OBJECT_FORMAT, repository.usesSha256() ? "sha256" : ""));
        entries.add(Entry.file(LineEnds.GLOBAL_ATTRIBUTES, false, read(global)));
        entries.add(Entry.file(
                LineEnds.INFO_ATTRIBUTES, false, read(repository.commonFolder().resolve("info/attributes"))));
        List<String> above = Entry.foldersAbove(Entry.parentOf(repository.prefix()));
        for (int depth = 0; depth < above.size(); depth++) {
            entries.add(Entry.file(LineEnds.ATTRIBUTES_AT_DEPTH + depth, false, attributes.folder(above.get(depth))));
        }
        entries.removeIf(entry -> entry.size() == 0);
        entries.add(Entry.text(LineEnds.FOLDER, Entry.parentOf(repository.prefix())));
        return Tree.of(entries);
    }

    private static Tree withCrlfBlobs(Tree settings, Tree files, BlobOf blobs) throws IOException {
        LineEnds lineEnds = LineEnds.of(files, settings);
        List<String> paths = new ArrayList<>();
        for (Entry file : lineEnds.mayConvert() ? files.entries() : List.<Entry>of()) {
            LineCounts known = COUNTED.get(file.content().digest());
            LineEndConversion conversion =
                    known != null && known.crlf() == 0 ? LineEndConversion.NONE : lineEnds.conversion(file.path());
            if (conversion.kind() != LineEndConversion.Kind.BINARY
                    && count(file).crlf() > 0
                    && blobs.count(file).filter(conversion::normalizes).isPresent()) {
                paths.add(file.path());
            }
        }
        return paths.isEmpty()
                ? settings
                : settings.plus(Tree.of(List.of(Entry.text(LineEnds.CRLF_BLOBS, String.join("\n", paths)))));
    }

    private static Optional<LineCounts> countInIndex(GitRepository repository, Entry file) throws IOException {
        Optional<ObjectId> blob =
                repository.index().find(repository.prefix() + file.path()).map(GitIndex.Tracked::id);
        try {
            return blob.isEmpty() || repository.usesSha256()
                    ? Optional.empty()
                    : Optional.of(count(
                            blob.get(), () -> repository.jgit().open(blob.get()).openStream()));
        } catch (MissingObjectException inAPartialClone) {
            return Optional.empty();
        }
    }

    private static LineCounts count(Entry file) throws IOException {
        return count(file.content().digest(), file.content()::open);
    }

    private static LineCounts count(Object name, Bytes bytes) throws IOException {
        LineCounts known = COUNTED.get(name);
        if (known == null) {
            known = LineCounts.of(bytes.open());
            if (COUNTED.size() >= MAX_REMEMBERED) {
                COUNTED.clear();
            }
            COUNTED.put(name, known);
        }
        return known;
    }

    private static String autocrlf(Config config) {
        if ("input".equalsIgnoreCase(config.getString("core", null, "autocrlf"))) {
            return "input";
        }
        return config.getBoolean("core", "autocrlf", false) ? "true" : "";
    }

    private static boolean textIsCrlf(Config config) {
        String eol = config.getString("core", null, "eol");
        return "crlf".equalsIgnoreCase(eol)
                || (!"lf".equalsIgnoreCase(eol) && System.lineSeparator().equals("\r\n"));
    }

    private static Content read(Path file, LinkOption... options) throws IOException {
        return Content.of(SmallFiles.read(file, options));
    }

    /** One byte past the cap is enough for the file to be refused. */
    private static Content read(InputStream attributes) throws IOException {
        try (attributes) {
            return Content.of(attributes.readNBytes(GitAttributes.MAX_BYTES + 1));
        }
    }
}
