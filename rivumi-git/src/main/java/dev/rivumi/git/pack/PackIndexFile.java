package dev.rivumi.git.pack;

import dev.rivumi.git.pack.PackedBlobs.PackedObject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.eclipse.jgit.lib.Constants;

/** Writes the index of a pack of less than 2 GiB. */
final class PackIndexFile {
    private static final int ID_BYTES = Constants.OBJECT_ID_LENGTH;

    private PackIndexFile() {}

    static void write(List<PackedObject> unsorted, byte[] packChecksum, OutputStream out) throws IOException {
        List<PackedObject> places =
                unsorted.stream().sorted(Comparator.comparing(PackedObject::id)).toList();
        ByteBuffer index = ByteBuffer.allocate(
                Pack.INDEX_HEADER_BYTES + places.size() * (ID_BYTES + 2 * Integer.BYTES) + packChecksum.length);
        index.putInt(Pack.INDEX_SIGNATURE).putInt(Pack.VERSION);
        for (int firstByte = 0, count = 0; firstByte < Pack.FAN_OUT; firstByte++) {
            while (count < places.size() && places.get(count).id().getFirstByte() == firstByte) {
                count++;
            }
            index.putInt(count);
        }
        places.forEach(place -> place.id().copyRawTo(index));
        places.forEach(place -> index.putInt(place.crc()));
        places.forEach(place -> index.putInt(place.offset()));
        out.write(index.put(packChecksum).array());
        out.write(Constants.newMessageDigest().digest(index.array()));
    }
}
