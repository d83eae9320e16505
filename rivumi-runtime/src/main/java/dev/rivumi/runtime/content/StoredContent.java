package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.runtime.sql.PartsInputStream;
import java.io.InputStream;
import java.util.Optional;

/** A file that streams from the store. Once that has collected it, reading is refused as {@code content_missing}. */
final class StoredContent extends Content {
    private final StoredFileSource files;

    StoredContent(StoredFileSource files, Digest digest, long size) {
        super(digest, size);
        this.files = files;
    }

    @Override
    public InputStream open() {
        return new PartsInputStream(part -> (long) part * BlobRows.PART_BYTES >= size()
                ? Optional.empty()
                : Optional.of(files.readPart(digest(), part).orElseThrow(() -> missing(digest()))));
    }

    static RequestRefusedException missing(Digest digest) {
        return new RequestRefusedException(
                RequestProblem.CONTENT_MISSING,
                "The store no longer has the content " + digest + ". Upload it, and submit again.",
                "/files");
    }
}
