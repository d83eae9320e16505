package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.cache.PendingDownload;
import dev.rivumi.gateway.http.ClientExchange;
import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.gateway.secrets.SecretPlaceholders;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;

/** Carries one HTTP request of a sandbox out and its reply back, counting the bytes. For routes and the proxy alike. */
final class EgressTransfer {
    private static final Set<String> WITHOUT_BODY = Set.of("GET", "HEAD");

    private final ClientExchange exchange;
    private final EgressMeter meter;

    EgressTransfer(ClientExchange exchange, EgressMeter meter) {
        this.exchange = exchange;
        this.meter = meter;
    }

    /** Whether the method only reads. */
    boolean isRead() {
        return WITHOUT_BODY.contains(exchange.method());
    }

    /** The sandbox's headers whose names pass a filter. */
    Headers.Builder headers(Predicate<String> lowerCaseNames) throws Refusal {
        Headers.Builder headers = new Headers.Builder();
        for (var field : exchange.request().getHeaders()) {
            if (lowerCaseNames.test(field.getLowerCaseName())) {
                try {
                    headers.add(field.getName(), field.getValue());
                } catch (IllegalArgumentException e) {
                    throw Refusal.invalid("The header " + Refusal.quote(field.getName()) + " must be printable ASCII.");
                }
            }
        }
        return headers;
    }

    /** Sends the sandbox's request, with its method and body, to the given URL with the given headers. */
    Response send(OkHttpClient client, HttpUrl url, Headers headers, Optional<RouteCredential> credential)
            throws IOException {
        SecretPlaceholders placeholders = new SecretPlaceholders();
        meter.count(url.toString().length() + headers.byteCount());
        meter.requireRoomFor(exchange.bodyLength());
        Call call = client.newCall(new Request.Builder()
                .url(url)
                .headers(credential
                        .map(added -> added.addedTo(headers, placeholders))
                        .orElse(headers))
                .tag(SecretPlaceholders.class, credential.isPresent() ? placeholders : null)
                .method(exchange.method(), isRead() ? null : new Upload())
                .build());
        exchange.socket().cancelOnClose(call::cancel);
        return call.execute();
    }

    /** Sends the reply's status and body, after the headers that the caller has set. A draft gets the body as it is sent. */
    void relay(Response response, CredentialFilter filter, @Nullable PendingDownload copy) throws IOException {
        if (exchange.method().equals("HEAD") || response.code() == 204 || response.code() == 304) {
            String length = response.header("Content-Length");
            boolean known = response.code() != 204 && length != null && length.matches("\\d{1,18}");
            exchange.beginWithoutBody(response.code(), known ? Long.parseLong(length) : -1);
            return;
        }
        long length = response.body().contentLength();
        meter.requireRoomFor(length);
        exchange.begin(response.code(), length);
        Download download = new Download(filter, copy);
        BufferedSource source = response.body().source();
        while (download.readFrom(source)) {
            // With no length it may be a conversation, as in git, where nothing can wait for a full buffer.
            if (length < 0) {
                download.flush();
            }
        }
        download.finish();
    }

    Download begin(int status, long length, CredentialFilter filter) {
        exchange.begin(status, length);
        return new Download(filter, null);
    }

    /** The body of the reply. It is cut, and not whole, unless {@link #finish} is called. */
    final class Download extends OutputStream {
        private final CredentialFilter filter;
        private final @Nullable PendingDownload copy;
        private final byte[] buffer = new byte[ClientExchange.WRITE_BYTES];
        private int size;

        private Download(CredentialFilter filter, @Nullable PendingDownload copy) {
            this.filter = filter;
            this.copy = copy;
        }

        private boolean readFrom(BufferedSource source) throws IOException {
            int count = source.read(buffer, size, buffer.length - size);
            added(Math.max(count, 0));
            return count >= 0;
        }

        @Override
        public void write(int oneByte) throws IOException {
            buffer[size] = (byte) oneByte;
            added(1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                int count = Math.min(length - done, buffer.length - size);
                System.arraycopy(bytes, offset + done, buffer, size, count);
                done += count;
                added(count);
            }
        }

        /** Sends all but an ending that could be the start of a secret. */
        @Override
        public void flush() throws IOException {
            filter.inBody(buffer, size);
            int kept = filter.undecided(buffer, size);
            if (kept == buffer.length) {
                throw new IOException("The credential is too long to be filtered.");
            }
            meter.count(size - kept);
            if (copy != null) {
                copy.append(buffer, size - kept);
            }
            exchange.write(buffer, size - kept);
            System.arraycopy(buffer, size - kept, buffer, 0, kept);
            size = kept;
        }

        void finish() throws IOException {
            filter.inBody(buffer, size);
            meter.count(size);
            if (copy != null) {
                copy.append(buffer, size);
                copy.commit();
            }
            exchange.finish(buffer, size);
        }

        private void added(int count) throws IOException {
            size += count;
            if (size == buffer.length) {
                flush();
            }
        }
    }

    private final class Upload extends RequestBody {
        @Override
        public @Nullable MediaType contentType() {
            return null; // It is among the headers.
        }

        @Override
        public long contentLength() {
            return exchange.bodyLength();
        }

        @Override
        public boolean isOneShot() {
            return true;
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            for (long count; (count = exchange.read(sink.getBuffer())) >= 0; ) {
                meter.count(count);
                sink.emitCompleteSegments();
            }
        }
    }
}
