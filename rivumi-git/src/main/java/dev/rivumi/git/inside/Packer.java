package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Spool;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Deflater;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.transport.PackedObjectInfo;
import org.eclipse.jgit.util.io.CountingOutputStream;

/**
 * Streams objects into packs of less than 2 GiB, or of one object, without deltas. JGit's writer would need them in a
 * repository first. Not thread-safe.
 */
final class Packer implements AutoCloseable {
    private static final int BUFFER_BYTES = 32 << 10;

    /** A pack, and the id of each blob in it. */
    record Packed(Pack pack, Map<Content, ObjectId> ids) {
        List<ObjectId> idsOf(List<Content> blobs) {
            return blobs.stream()
                    .map(blob -> Objects.requireNonNull(ids.get(blob)))
                    .toList();
        }
    }

    private final Spool spool;
    private final Deflater deflater;
    private final byte[] plain = new byte[BUFFER_BYTES];
    private final byte[] deflated = new byte[BUFFER_BYTES];

    /** @param level of compression, as {@link Deflater} counts it */
    Packer(Spool spool, int level) {
        this.spool = spool;
        this.deflater = new Deflater(level);
    }

    /** Packs objects, of which no two may be the same. */
    Packed pack(Set<Content> blobs, Collection<GitObject> others) throws IOException {
        Map<Content, ObjectId> ids = new HashMap<>();
        List<PackedObjectInfo> places = new ArrayList<>();
        byte[] checksum = new byte[Constants.OBJECT_ID_LENGTH];
        Content objects = spool.write(target -> {
            MessageDigest sha1 = Constants.newMessageDigest();
            CRC32 crc = new CRC32();
            CountingOutputStream counted = new CountingOutputStream(new DigestOutputStream(target, sha1));
            DataOutputStream out = new DataOutputStream(new CheckedOutputStream(counted, crc));
            out.writeInt(Pack.SIGNATURE);
            out.writeInt(Pack.VERSION);
            out.writeInt(blobs.size() + others.size());
            for (Content blob : blobs) {
                long offset = counted.getCount();
                crc.reset();
                ObjectId id = write(blob, out);
                ids.put(blob, id);
                places.add(place(id, offset, crc));
            }
            for (GitObject object : others) {
                long offset = counted.getCount();
                crc.reset();
                write(object, out);
                places.add(place(object.id(), offset, crc));
            }
            System.arraycopy(sha1.digest(), 0, checksum, 0, checksum.length);
            target.write(checksum);
        });
        return new Packed(new Pack(objects, spool.write(out -> writeIndex(places, checksum, out))), ids);
    }

    @Override
    public void close() {
        deflater.end();
    }

    private ObjectId write(Content blob, OutputStream out) throws IOException {
        MessageDigest id = GitObject.startId(Constants.OBJ_BLOB, blob.size());
        start(Constants.OBJ_BLOB, blob.size(), out);
        try (InputStream in = blob.open()) {
            for (int count; (count = in.read(plain)) >= 0; ) {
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

    private static PackedObjectInfo place(ObjectId id, long offset, CRC32 crc) {
        PackedObjectInfo place = new PackedObjectInfo(id);
        place.setOffset(offset);
        place.setCRC((int) crc.getValue());
        return place;
    }

    private static void writeIndex(List<PackedObjectInfo> places, byte[] packChecksum, OutputStream target)
            throws IOException {
        Collections.sort(places);
        MessageDigest sha1 = Constants.newMessageDigest();
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new DigestOutputStream(target, sha1)));
        out.writeInt(Pack.INDEX_SIGNATURE);
        out.writeInt(Pack.VERSION);
        for (int firstByte = 0, count = 0; firstByte < Pack.FAN_OUT; firstByte++) {
            while (count < places.size() && places.get(count).getFirstByte() == firstByte) {
                count++;
            }
            out.writeInt(count);
        }
        for (PackedObjectInfo place : places) {
            place.copyRawTo(out);
        }
        for (PackedObjectInfo place : places) {
            out.writeInt(place.getCRC());
        }
        for (PackedObjectInfo place : places) {
            out.writeInt(Math.toIntExact(place.getOffset()));
        }
        out.write(packChecksum);
        out.flush();
        target.write(sha1.digest());
    }
}
