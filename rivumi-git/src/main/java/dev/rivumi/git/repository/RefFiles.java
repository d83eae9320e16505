package dev.rivumi.git.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.HostPaths;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.jgit.internal.storage.io.BlockSource;
import org.eclipse.jgit.internal.storage.reftable.RefCursor;
import org.eclipse.jgit.internal.storage.reftable.ReftableReader;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectIdRef;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.SymbolicRef;

/** Reads the three forms in which git keeps refs. A symbolic ref comes with only its target's name. */
final class RefFiles {
    private static final String SYMBOLIC = "ref:";
    private static final int ID_LENGTH = Constants.OBJECT_ID_STRING_LENGTH;
    private static final long MAX_PACKED_BYTES = 128L << 20;

    private RefFiles() {}

    static Optional<Ref> loose(Path folder, String name) throws IOException {
        String text = SmallFiles.text(HostPaths.locate(folder, name));
        if (text.startsWith(SYMBOLIC)) {
            return Optional.of(new SymbolicRef(
                    name, unborn(text.substring(SYMBOLIC.length()).strip())));
        }
        return leadingId(text).map(id -> new ObjectIdRef.Unpeeled(Ref.Storage.LOOSE, name, id));
    }

    static List<String> looseNames(Path folder, String prefix) throws IOException {
        Path start = HostPaths.locate(folder, prefix.substring(0, prefix.lastIndexOf('/')));
        if (!Files.isDirectory(start)) {
            return List.of();
        }
        try (Stream<Path> files =
                Files.find(start, Integer.MAX_VALUE, (file, attributes) -> !attributes.isDirectory())) {
            return files.map(file -> HostPaths.textOf(folder.relativize(file)))
                    .filter(name -> name.startsWith(prefix))
                    .toList();
        }
    }

    static NavigableMap<String, Ref> packed(Path folder) throws IOException {
        NavigableMap<String, Ref> refs = new TreeMap<>();
        Path file = folder.resolve("packed-refs");
        if (!Files.isRegularFile(file)) {
            return refs;
        }
        if (Files.size(file) > MAX_PACKED_BYTES) {
            throw new IOException(file + " is larger than 128 MiB");
        }
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            String name = "";
            for (String line; (line = lines.readLine()) != null; ) {
                Optional<ObjectId> id = leadingId(line.startsWith("^") ? line.substring(1) : line);
                if (id.isPresent() && line.startsWith("^")) {
                    refs.computeIfPresent(
                            name,
                            (tag, ref) ->
                                    new ObjectIdRef.PeeledTag(Ref.Storage.PACKED, tag, ref.getObjectId(), id.get()));
                } else if (id.isPresent()) {
                    name = line.substring(ID_LENGTH).strip();
                    refs.put(name, new ObjectIdRef.Unpeeled(Ref.Storage.PACKED, name, id.get()));
                }
            }
        }
        return refs;
    }

    static NavigableMap<String, Ref> tables(Path folder) throws IOException {
        NavigableMap<String, Ref> refs = new TreeMap<>();
        for (String name :
                SmallFiles.text(folder.resolve("reftable/tables.list")).lines().toList()) {
            try (FileChannel file = FileChannel.open(HostPaths.locate(folder, "reftable/" + name));
                    ReftableReader table = new ReftableReader(BlockSource.from(file))) {
                table.setIncludeDeletes(true);
                try (RefCursor cursor = table.allRefs()) {
                    while (cursor.next()) {
                        Ref ref = cursor.getRef();
                        refs.compute(ref.getName(), (same, older) -> cursor.wasDeleted() ? null : ref);
                    }
                }
            }
        }
        return refs;
    }

    static Ref unborn(String name) {
        return new ObjectIdRef.Unpeeled(Ref.Storage.NEW, name, null);
    }

    private static Optional<ObjectId> leadingId(String text) {
        String start = text.substring(0, Math.min(ID_LENGTH, text.length()));
        return ObjectId.isId(start) ? Optional.of(ObjectId.fromString(start)) : Optional.empty();
    }
}
