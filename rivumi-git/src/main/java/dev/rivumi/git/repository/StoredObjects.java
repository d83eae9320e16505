package dev.rivumi.git.repository;

import dev.rivumi.core.internal.HostPaths;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.eclipse.jgit.errors.IncorrectObjectTypeException;
import org.eclipse.jgit.lib.AbbreviatedObjectId;
import org.eclipse.jgit.lib.AnyObjectId;
import org.eclipse.jgit.lib.ObjectDatabase;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;

/** A repository's objects, packed or loose, with those that it borrows from others. */
final class StoredObjects extends ObjectDatabase {
    private static final int MAX_FOLDERS = 100;

    private final Path commonFolder;
    private final List<Path> folders = new ArrayList<>();
    private final PackFiles packs;

    StoredObjects(Path commonFolder) throws IOException {
        this.commonFolder = commonFolder;
        folders.add(commonFolder.resolve("objects"));
        for (int i = 0; i < folders.size(); i++) {
            for (String line : SmallFiles.text(folders.get(i).resolve("info/alternates"))
                    .lines()
                    .toList()) {
                Path other = HostPaths.locate(folders.get(i), line);
                if (Files.isDirectory(other) && !folders.contains(other.toRealPath()) && folders.size() < MAX_FOLDERS) {
                    folders.add(other.toRealPath());
                }
            }
        }
        packs = new PackFiles(folders);
    }

    @Override
    public ObjectReader newReader() {
        return new Reader();
    }

    @Override
    public ObjectInserter newInserter() {
        throw new UnsupportedOperationException("Use GitRepository.store: JGit's inserters run git.");
    }

    @Override
    public long getApproximateObjectCount() {
        return -1;
    }

    @Override
    public void close() {
        packs.close();
    }

    private final class Reader extends ObjectReader {
        private final ObjectReader packed = packs.newReader();

        @Override
        public ObjectReader newReader() {
            return new Reader();
        }

        @Override
        public ObjectLoader open(AnyObjectId id, int type) throws IOException {
            if (packed.has(id)) {
                return packed.open(id, type);
            }
            Optional<Path> file = looseFile(id);
            if (file.isEmpty()) {
                // Git's collector may have packed it since the packs were listed.
                packs.close();
                return packed.open(id, type);
            }
            ObjectLoader object = LooseObject.open(file.get(), id);
            if (type != OBJ_ANY && object.getType() != type) {
                throw new IncorrectObjectTypeException(id.copy(), type);
            }
            return object;
        }

        @Override
        public long getObjectSize(AnyObjectId id, int type) throws IOException {
            return packed.has(id)
                    ? packed.getObjectSize(id, type)
                    : open(id, type).getSize();
        }

        @Override
        public boolean has(AnyObjectId id) throws IOException {
            return packed.has(id) || looseFile(id).isPresent();
        }

        @Override
        public Collection<ObjectId> resolve(AbbreviatedObjectId start) throws IOException {
            Set<ObjectId> found = new HashSet<>(packed.resolve(start));
            String fanOut = start.name().substring(0, 2);
            for (Path objects : folders) {
                if (Files.isDirectory(objects.resolve(fanOut))) {
                    try (DirectoryStream<Path> listing = Files.newDirectoryStream(objects.resolve(fanOut))) {
                        for (Path file : listing) {
                            String name = fanOut + file.getFileName();
                            if (ObjectId.isId(name) && start.prefixCompare(ObjectId.fromString(name)) == 0) {
                                found.add(ObjectId.fromString(name));
                            }
                        }
                    }
                }
            }
            return found;
        }

        @Override
        public Set<ObjectId> getShallowCommits() throws IOException {
            return SmallFiles.text(commonFolder.resolve("shallow"))
                    .lines()
                    .filter(ObjectId::isId)
                    .map(ObjectId::fromString)
                    .collect(Collectors.toSet());
        }

        @Override
        public void close() {
            packed.close();
        }

        private Optional<Path> looseFile(AnyObjectId id) {
            return folders.stream()
                    .map(objects -> LooseObject.fileOf(objects, id))
                    .filter(Files::isRegularFile)
                    .findFirst();
        }
    }
}
