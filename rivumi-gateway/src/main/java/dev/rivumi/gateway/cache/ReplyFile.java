package dev.rivumi.gateway.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.BufferedSource;
import okio.ByteString;
import okio.ForwardingSource;
import okio.Okio;

/**
 * A reply on disk: a line for its server, a line for each header, an empty line, the body, and a checksum of all that.
 * The checksum finds what a power cut left half written, so that no download has to wait for the disk.
 */
final class ReplyFile {
    private ReplyFile() {}

    /** Of the URL it keeps only the server, since the rest of a redirect's target may be a secret. */
    static byte[] head(HttpUrl from, Headers headers) {
        HttpUrl server = new HttpUrl.Builder()
                .scheme(from.scheme())
                .host(from.host())
                .port(from.port())
                .build();
        StringBuilder head = new StringBuilder().append(server).append('\n');
        for (int i = 0; i < headers.size(); i++) {
            head.append(headers.name(i)).append(':').append(headers.value(i)).append('\n');
        }
        return head.append('\n').toString().getBytes(UTF_8);
    }

    static byte[] tail(Checksum checksum) {
        return ByteBuffer.allocate(Long.BYTES).putLong(checksum.getValue()).array();
    }

    /** Checks all of the file before it returns any. The reply stays readable if the file is then deleted. */
    static Response read(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file);
        try {
            long end = channel.size() - Long.BYTES;
            if (end <= 0 || checksum(channel, end) != from(channel, end).readLong()) {
                throw new IOException(file + " is damaged, and will be replaced.");
            }
            return parse(Okio.buffer(new Prefix(from(channel, 0), end)), end);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    private static Response parse(BufferedSource source, long size) throws IOException {
        Buffer head = new Buffer();
        source.readFully(head, source.indexOf(ByteString.encodeUtf8("\n\n")) + 2);
        long length = size - head.size();
        Request request = new Request.Builder().url(head.readUtf8LineStrict()).build();
        Headers.Builder headers = new Headers.Builder().add("Content-Length", Long.toString(length));
        for (String line = head.readUtf8LineStrict(); !line.isEmpty(); line = head.readUtf8LineStrict()) {
            String[] nameAndValue = line.split(":", 2);
            headers.addUnsafeNonAscii(nameAndValue[0], nameAndValue[1]);
        }
        return new Response.Builder()
                .request(request)
                .protocol(Protocol.HTTP_1_1)
                .code(200)
                .message("OK")
                .headers(headers.build())
                .body(ResponseBody.create(source, null, length))
                .build();
    }

    private static long checksum(FileChannel channel, long end) throws IOException {
        CheckedOutputStream sum = new CheckedOutputStream(OutputStream.nullOutputStream(), new CRC32C());
        Okio.buffer(new Prefix(from(channel, 0), end)).readAll(Okio.sink(sum));
        return sum.getChecksum().getValue();
    }

    private static BufferedSource from(FileChannel channel, long position) throws IOException {
        return Okio.buffer(Okio.source(Channels.newInputStream(channel.position(position))));
    }

    /** The first bytes of a source. */
    private static final class Prefix extends ForwardingSource {
        private long left;

        Prefix(BufferedSource whole, long length) {
            super(whole);
            left = length;
        }

        @Override
        public long read(Buffer sink, long most) throws IOException {
            long count = left == 0 ? -1 : super.read(sink, Math.min(most, left));
            left -= Math.max(0, count);
            return count;
        }
    }
}
