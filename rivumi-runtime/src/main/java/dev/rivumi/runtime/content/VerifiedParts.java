package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;

/** Reads a blob in the parts that it is stored in. The last is given only if the whole has its size and digest. */
final class VerifiedParts implements AutoCloseable {
    private final MessageDigest sha256 = Digest.sha256();
    private final Digest digest;
    private final InputStream in;
    private long left;

    VerifiedParts(BlobNode blob) {
        Content content = blob.content();
        digest = blob.address().digest();
        left = content.size();
        try {
            in = content.open();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    static List<byte[]> all(BlobNode blob) {
        try (VerifiedParts parts = new VerifiedParts(blob)) {
            return parts.next(Integer.MAX_VALUE);
        }
    }

    boolean hasMore() {
        return left > 0;
    }

    List<byte[]> next(int most) {
        List<byte[]> parts = new ArrayList<>();
        try {
            while (hasMore() && parts.size() < most) {
                byte[] part = new byte[(int) Math.min(left, BlobRows.PART_BYTES)];
                int count = in.readNBytes(part, 0, part.length);
                sha256.update(part);
                left -= count;
                if (count < part.length
                        || (left == 0
                                && (in.read() >= 0 || !Digest.finish(sha256).equals(digest)))) {
                    throw new IOException("it does not match its digest " + digest);
                }
                parts.add(part);
            }
            return parts;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static RequestRefusedException unreadable(IOException cause) {
        return new RequestRefusedException(
                RequestProblem.INVALID_FILE_CONTENT,
                "A file's content cannot be stored: " + cause.getMessage() + ". Build the request again.",
                "/files");
    }
}
