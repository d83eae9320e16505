package dev.rivumi.git.pack;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.git.pack.PackedBlobs.PackedObject;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Deflater;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.util.io.CountingOutputStream;

/**
 * Streams objects into packs of less than 2 GiB, without deltas. JGit's writer would need them in a
 * repository first. Not thread-safe.
 */
public final class Packer implements AutoCloseable {
    private static final int BUFFER_BYTES = 32 << 10;

    private final Spool spool;
    private final Deflater deflater;
    private final byte[] plain = new byte[BUFFER_BYTES];
    private final byte[] deflated = new byte[BUFFER_BYTES];

    /** @param level of compression, as {@link Deflater} counts it */
    public Packer(Spool spool, int level) {
        this.spool = spool;
        this.deflater = new Deflater(level);
    }

    /**
     * Packs objects, of which no two may be the same.
     *
     * @param earlier a pack that may hold some of the blobs, compressed already
     */
    public PackedBlobs pack(Set<Content> blobs, Collection<GitObject> others, PackedBlobs earlier) throws IOException {
        Map<Digest, PackedObject> ofBlobs = new HashMap<>();
        List<PackedObject> places = new ArrayList<>();
        byte[] checksum = new byte[Constants.OBJECT_ID_LENGTH];
        Content objects = spool.write(target -> {
            MessageDigest sha1 = Constants.newMessageDigest();
            CRC32 crc = new CRC32();
            CountingOutputStream counted = new CountingOutputStream(new DigestOutputStream(target, sha1));
            DataOutputStream out = new DataOutputStream(new CheckedOutputStream(counted, crc));
            out.writeInt(Pack.SIGNATURE);
            out.writeInt(Pack.VERSION);
            out.writeInt(blobs.size() + others.size());
            try (PackedBlobs.Copier copier = earlier.copier()) {
                for (Content blob : blobs) {
                    long offset = counted.getCount();
                    crc.reset();
                    Optional<ObjectId> copied = copier.copy(blob, out);
                    PackedObject place =
                            place(copied.isPresent() ? copied.get() : write(blob, out), offset, counted, crc);
                    ofBlobs.put(blob.digest(), place);
                    places.add(place);
                }
            }
            for (GitObject object : others) {
                long offset = counted.getCount();
                crc.reset();
                write(object, out);
                places.add(place(object.id(), offset, counted, crc));
            }
            System.arraycopy(sha1.digest(), 0, checksum, 0, checksum.length);
            target.write(checksum);
        });
        Content index = spool.write(out -> PackIndexFile.write(places, checksum, out));
        return new PackedBlobs(new Pack(objects, index), Map.copyOf(ofBlobs));
    }

    @Override
    public void close() {
        deflater.end();
    }

    private ObjectId write(Content blob, OutputStream out) throws IOException {
        MessageDigest id = GitObject.startId(Constants.OBJ_BLOB, blob.size());
        start(Constants.OBJ_BLOB, blob.size(), out);
        try (InputStream in = blob.open()) {
            for (int count; (count = in.readNBytes(plain, 0, plain.length)) > 0; ) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException("interrupted while packing files for git");
                }
                id.update(plain, 0, count);
                deflater.setInput(plain, 0, count);
                while (!deflater.needsInput()) {
                    out.write(deflated, 0, deflater.deflate(deflated));
                }
            }
        }
        finish(out);
        return ObjectId.fromRaw(id.digest());
    }

    private void write(GitObject object, OutputStream out) throws IOException {
        start(object.type(), object.bytes().length, out);
        deflater.setInput(object.bytes());
        finish(out);
    }

    /** Writes an object's type with the low four bits of its size, then the other bits, seven to a byte. */
    private void start(int type, long size, OutputStream out) throws IOException {
        int next = type << 4 | (int) (size & 0x0F);
        for (long rest = size >>> 4; rest != 0; rest >>>= 7) {
            out.write(next | 0x80);
            next = (int) (rest & 0x7F);
        }
        out.write(next);
        deflater.reset();
    }

    private void finish(OutputStream out) throws IOException {
        deflater.finish();
        while (!deflater.finished()) {
            out.write(deflated, 0, deflater.deflate(deflated));
        }
    }

    private static PackedObject place(ObjectId id, long offset, CountingOutputStream end, CRC32 crc) {
        return new PackedObject(
                id, Math.toIntExact(offset), Math.toIntExact(end.getCount() - offset), (int) crc.getValue());
    }
}
