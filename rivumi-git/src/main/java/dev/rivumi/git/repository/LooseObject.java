package dev.rivumi.git.repository;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rivumi.git.pack.GitObject;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.eclipse.jgit.errors.LargeObjectException;
import org.eclipse.jgit.lib.AnyObjectId;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectStream;
import org.eclipse.jgit.util.MutableInteger;

/** An object in a file of its own: its type, size and content, deflated. */
final class LooseObject extends ObjectLoader {
    private static final Pattern HEADER = Pattern.compile("(blob|tree|commit|tag) (\\d{1,18})\0");
    private static final int MAX_HEADER_BYTES = 32;
    private static final int STREAM_ABOVE_BYTES = 16 << 20;

    private final Path file;
    private final int type;
    private final long size;

    private LooseObject(Path file, int type, long size) {
        this.file = file;
        this.type = type;
        this.size = size;
    }

    static Path fileOf(Path objects, AnyObjectId id) {
        String name = id.name();
        return objects.resolve(name.substring(0, 2)).resolve(name.substring(2));
    }

    static ObjectLoader open(Path file, AnyObjectId id) throws IOException {
        try (InputStream in = inflate(file)) {
            byte[] start = in.readNBytes(MAX_HEADER_BYTES);
            Matcher header = HEADER.matcher(new String(start, US_ASCII));
            if (!header.lookingAt()) {
                throw new IOException("git's object " + file + " is corrupt; try 'git fsck'");
            }
            int type = Constants.decodeTypeString(id, start, (byte) ' ', new MutableInteger());
            return new LooseObject(file, type, Long.parseLong(header.group(2)));
        }
    }

    static ObjectId write(Path objects, int type, long size, InputStream content) throws IOException {
        MessageDigest sha1 = Constants.newMessageDigest();
        // Git's own prefix, so that its collector removes what a crash leaves.
        Path temporary = objects.resolve("tmp_obj_" + UUID.randomUUID());
        try {
            try (OutputStream out = new DigestOutputStream(
                    new DeflaterOutputStream(Files.newOutputStream(temporary, StandardOpenOption.CREATE_NEW)), sha1)) {
                out.write(GitObject.header(type, size));
                if (content.transferTo(out) != size) {
                    throw new IOException("an object's content is not of the size that was given");
                }
            }
            ObjectId id = ObjectId.fromRaw(sha1.digest());
            Path file = fileOf(objects, id);
            try (FileChannel written = FileChannel.open(temporary, StandardOpenOption.WRITE)) {
                written.force(false);
            }
            Files.createDirectories(file.resolveSibling(""));
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
            return id;
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    @Override
    public int getType() {
        return type;
    }

    @Override
    public long getSize() {
        return size;
    }

    @Override
    public boolean isLarge() {
        return size > STREAM_ABOVE_BYTES;
    }

    @Override
    public byte[] getCachedBytes() {
        if (isLarge()) {
            throw new LargeObjectException();
        }
        try (InputStream in = openStream()) {
            return in.readNBytes((int) size);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public ObjectStream openStream() throws IOException {
        InputStream in = inflate(file);
        try {
            in.readNBytes(GitObject.header(type, size).length);
            return new ObjectStream.Filter(type, size, in);
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    private static InputStream inflate(Path file) throws IOException {
        return new InflaterInputStream(new BufferedInputStream(Files.newInputStream(file)));
    }
}
