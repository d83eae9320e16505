package dev.rivumi.examples.sse;

import dev.rivumi.sse.FileStreamDecoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads a file that a Worker forwards from Cloudflare Sandbox's {@code readFileStream}. */
public final class FileDownload {
    private FileDownload() {}

    /** Returns the file, if it has at most a million bytes. */
    public static byte[] read(InputStream body) throws IOException {
        // snippet file
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        FileStreamDecoder.decode(body, file, 1_000_000);
        // end snippet
        return file.toByteArray();
    }
}
