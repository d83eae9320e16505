package dev.rivumi.request;

import static dev.rivumi.core.internal.Texts.number;
import static dev.rivumi.core.internal.Texts.quote;

import dev.rivumi.core.internal.ServerHooks;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.request.FileValidation.FilePosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The files that a body gives by digest. Their content is looked up for many at once, since that asks a database. */
final class UploadedFiles {
    private static final int BATCH = 5_000;

    private record Reference(FilePosition place, boolean executable, Digest digest, long size) {}

    private final FileValidation files;
    private final ServerHooks server;
    private final List<Reference> pending = new ArrayList<>();

    UploadedFiles(FileValidation files, ServerHooks server) {
        this.files = files;
        this.server = server;
    }

    void add(FilePosition place, boolean executable, Digest digest, long size) {
        pending.add(new Reference(place, executable, digest, size));
        if (pending.size() == BATCH) {
            resolve();
        }
    }

    /** Looks up and adds all that are waiting. */
    void resolve() {
        if (pending.isEmpty()) {
            return;
        }
        Map<Digest, Content> found =
                server.find(pending.stream().map(Reference::digest).collect(Collectors.toSet()));
        for (Reference file : pending) {
            boolean empty = file.digest().equals(Content.EMPTY.digest());
            Content content = empty ? Content.EMPTY : found.get(file.digest());
            String path = file.place().path();
            if (content == null) {
                files.refuse(
                        file.place(),
                        "sha256",
                        RequestProblem.CONTENT_MISSING,
                        "The content of " + quote(path)
                                + " is not on this host. Upload it, or give it in the request.");
            } else if (content.size() != file.size()) {
                files.refuse(
                        file.place(),
                        "size",
                        RequestProblem.INVALID_FILE_CONTENT,
                        "The content of " + quote(path) + " has " + number(content.size()) + " bytes. Give that size.");
            } else {
                files.add(file.place(), "sha256", Entry.file(path, file.executable(), content));
            }
        }
        pending.clear();
    }
}
