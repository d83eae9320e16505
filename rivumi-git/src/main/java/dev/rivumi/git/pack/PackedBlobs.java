package dev.rivumi.git.pack;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;

/** A pack, and where each blob lies in it, by the digest of the blob's bytes. */
public record PackedBlobs(Pack pack, Map<Digest, PackedObject> places) {
    public static final PackedBlobs NONE = new PackedBlobs(new Pack(Content.EMPTY, Content.EMPTY), Map.of());

    record PackedObject(ObjectId id, int offset, int length, int crc) {}

    public List<ObjectId> idsOf(List<Content> blobs) {
        return blobs.stream()
                .map(blob -> Objects.requireNonNull(places.get(blob.digest())).id())
                .toList();
    }

    Copier copier() throws IOException {
        return new Copier(places, pack.objects().open());
    }

    /** Copies blobs out of the pack without compressing them again. It only moves forward. */
    static final class Copier implements Closeable {
        private final Map<Digest, PackedObject> places;
        private final InputStream in;
        private int position;

        private Copier(Map<Digest, PackedObject> places, InputStream in) {
            this.places = places;
            this.in = in;
        }

        /** Returns the blob's id; nothing if it is not in the rest of the pack, and so was not copied. */
        Optional<ObjectId> copy(Content blob, OutputStream out) throws IOException {
            PackedObject place = places.get(blob.digest());
            if (place == null || place.offset() < position || place.length() > 2 * FileBatch.LARGE_BYTES) {
                return Optional.empty();
            }
            in.skipNBytes(place.offset() - position);
            out.write(in.readNBytes(place.length()));
            position = place.offset() + place.length();
            return Optional.of(place.id());
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
