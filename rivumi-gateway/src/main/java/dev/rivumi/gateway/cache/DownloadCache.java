package dev.rivumi.gateway.cache;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Response;
import okio.Buffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whole downloads on disk. Whatever goes wrong with the disk makes a miss, and never fails a download. Thread-safe. */
public final class DownloadCache {
    private static final Logger LOG = LoggerFactory.getLogger(DownloadCache.class);

    private final CacheFolder folder;
    private final AtomicBoolean warned = new AtomicBoolean();

    /** Uses the folder, which is created when the first download is kept. */
    public DownloadCache(Path folder, long maxBytes) {
        this.folder = new CacheFolder(folder, maxBytes);
    }

    /** Returns the place of the download that all these texts name together. Only their digest reaches the disk. */
    public Slot slot(List<String> identity) {
        Buffer parts = new Buffer();
        identity.forEach(part -> parts.writeInt(part.length()).writeUtf8(part));
        return new Slot(parts.sha256().hex());
    }

    /** Whether the reply is the file itself, and has an end that can be told from a cut. */
    private static boolean isWholeFile(Response reply) {
        long length = reply.body().contentLength();
        boolean chunked = "chunked".equalsIgnoreCase(reply.header("Transfer-Encoding"));
        // No release is a web page, but a proxy's log-in form or notice is.
        boolean page =
                Objects.requireNonNullElse(reply.header("Content-Type"), "").contains("html");
        return reply.code() == 200
                && (length > 0 || chunked)
                && !page
                && reply.header("Content-Encoding") == null
                && reply.header("Content-Range") == null
                && !reply.cacheControl().noStore();
    }

    private void report(Exception failure) {
        if (!(failure instanceof NoSuchFileException) && warned.compareAndSet(false, true)) {
            LOG.warn("Downloads may be fetched again, since their cache failed: {}", failure.toString());
        }
    }

    /** Where one download is kept. */
    public final class Slot {
        private final String key;

        private Slot(String key) {
            this.key = key;
        }

        /** Returns the reply that is kept, for the caller to close. Its request names only the server that sent it. */
        public Optional<Response> find() {
            Path file = folder.file(key);
            try {
                Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
                return Optional.of(ReplyFile.read(file));
            } catch (IOException | RuntimeException e) {
                report(e);
                return Optional.empty();
            }
        }

        /** Returns whether a download is kept here, without reading it. */
        public boolean isFilled() {
            return Files.exists(folder.file(key));
        }

        /** Notes that the server does not have the file. */
        public void noteMissing(HttpUrl server) {
            Headers noted = new Headers.Builder().set("Date", Instant.now()).build();
            try (PendingDownload note = PendingDownload.begin(
                    folder, note().key, ReplyFile.head(server, noted), DownloadCache.this::report)) {
                if (note != null) {
                    note.commit();
                }
            }
        }

        /** Returns whether that was noted within a day, which is how long Maven itself believes it. */
        public boolean wasMissingLately() {
            Optional<Response> note = note().find();
            note.ifPresent(Response::close);
            return note.map(found -> found.headers().getInstant("Date"))
                    .filter(noted -> noted.isAfter(Instant.now().minus(Duration.ofDays(1))))
                    .isPresent();
        }

        private Slot note() {
            return slot(List.of("missing", key));
        }

        /** Starts to keep a reply under the given headers. Returns null if it cannot be kept. */
        public @Nullable PendingDownload draft(Response reply, Headers headers) {
            if (!isWholeFile(reply) || reply.body().contentLength() > folder.maxDraftBytes()) {
                return null;
            }
            return PendingDownload.begin(
                    folder, key, ReplyFile.head(reply.request().url(), headers), DownloadCache.this::report);
        }
    }
}
