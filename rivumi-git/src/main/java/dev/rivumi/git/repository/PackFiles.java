package dev.rivumi.git.repository;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jgit.internal.storage.dfs.DfsObjDatabase;
import org.eclipse.jgit.internal.storage.dfs.DfsOutputStream;
import org.eclipse.jgit.internal.storage.dfs.DfsPackDescription;
import org.eclipse.jgit.internal.storage.dfs.DfsReaderOptions;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.internal.storage.dfs.ReadableChannel;
import org.eclipse.jgit.internal.storage.pack.PackExt;

/** Hands a repository's pack files to JGit's reader for packs that are kept anywhere. */
final class PackFiles extends DfsObjDatabase {
    private static final int STREAM_ABOVE_BYTES = 16 << 20;

    private final List<Path> objectFolders;
    private final Map<String, Path> files = new HashMap<>();

    PackFiles(List<Path> objectFolders) {
        super(
                new InMemoryRepository(new DfsRepositoryDescription()),
                new DfsReaderOptions().setStreamFileThreshold(STREAM_ABOVE_BYTES));
        this.objectFolders = objectFolders;
    }

    @Override
    protected synchronized List<DfsPackDescription> listPacks() throws IOException {
        List<DfsPackDescription> packs = new ArrayList<>();
        for (Path objects : objectFolders) {
            if (Files.isDirectory(objects.resolve("pack"))) {
                try (DirectoryStream<Path> listing = Files.newDirectoryStream(objects.resolve("pack"), "*.idx")) {
                    for (Path index : listing) {
                        String name = String.valueOf(index.getFileName());
                        Path pack = index.resolveSibling(name.replaceFirst("idx$", "pack"));
                        if (Files.isRegularFile(pack) && Files.isRegularFile(index)) {
                            packs.add(describe(pack, index));
                        }
                    }
                }
            }
        }
        return packs;
    }

    private DfsPackDescription describe(Path pack, Path index) throws IOException {
        // JGit caches blocks under this name, so it must change when the file does.
        String name = pack.toUri() + "-" + Files.getLastModifiedTime(pack) + "-" + Files.size(pack) + ".pack";
        DfsPackDescription description =
                new DfsPackDescription(new DfsRepositoryDescription("rivumi"), name, PackSource.GC);
        description.addFileExt(PackExt.PACK);
        description.addFileExt(PackExt.INDEX);
        files.put(description.getFileName(PackExt.PACK), pack);
        files.put(description.getFileName(PackExt.INDEX), index);
        return description.setFileSize(PackExt.PACK, Files.size(pack));
    }

    @Override
    protected synchronized ReadableChannel openFile(DfsPackDescription pack, PackExt extension) throws IOException {
        return new PackChannel(FileChannel.open(Objects.requireNonNull(files.get(pack.getFileName(extension)))));
    }

    @Override
    protected DfsPackDescription newPack(PackSource source) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected DfsOutputStream writeFile(DfsPackDescription pack, PackExt extension) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected void commitPackImpl(Collection<DfsPackDescription> added, Collection<DfsPackDescription> replaced) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected void rollbackPack(Collection<DfsPackDescription> packs) {}

    @Override
    public long getApproximateObjectCount() {
        return -1;
    }

    private record PackChannel(FileChannel file) implements ReadableChannel {
        @Override
        public int read(ByteBuffer buffer) throws IOException {
            return file.read(buffer);
        }

        @Override
        public long position() throws IOException {
            return file.position();
        }

        @Override
        public void position(long position) throws IOException {
            file.position(position);
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public int blockSize() {
            return 0;
        }

        @Override
        public void setReadAheadBytes(int bytes) {}

        @Override
        public boolean isOpen() {
            return file.isOpen();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
