package dev.rivumi.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.request.RunRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okio.BufferedSink;
import okio.Okio;
import okio.Source;

/** Uploads those of a request's contents that the server lacks. What has arrived stays, so a second try sends the rest. */
final class ContentSender {
    private static final MediaType BYTES = MediaType.get("application/octet-stream");
    private static final int CONTENTS_PER_QUESTION = 5_000;
    /** What a broken connection can cost, unless one file is larger. */
    private static final long BYTES_PER_UPLOAD = 16 << 20;

    private final HttpTransport transport;
    private final List<Content> contents;

    ContentSender(HttpTransport transport, RunRequest request) {
        this.transport = transport;
        this.contents = Stream.of(request.tree(), request.repository(), request.hiddenTree())
                .flatMap(tree -> tree.entries().stream())
                .map(Entry::content)
                .filter(content -> content.size() > 0)
                .distinct()
                .toList();
    }

    /** Returns false if the server keeps no content, and so needs it in the request. */
    boolean sendMissing() {
        for (int from = 0; from < contents.size(); from += CONTENTS_PER_QUESTION) {
            List<Content> asked = contents.subList(from, Math.min(contents.size(), from + CONTENTS_PER_QUESTION));
            Optional<List<Content>> missing = missingOf(asked);
            if (missing.isEmpty()) {
                return false;
            }
            batches(missing.get()).forEach(batch -> transport.call(post("", new Frames(batch)), Function.identity()));
        }
        return true;
    }

    private Optional<List<Content>> missingOf(List<Content> asked) {
        String question = Json.write(out -> {
            out.writeStartObject();
            Json.writeList(
                    out, "sha256", asked.stream().map(ContentSender::sha256).toList());
            out.writeEndObject();
        });
        return transport
                .callIfServed(
                        post("/missing", RequestBody.create(question.getBytes(UTF_8), RunSubmission.JSON)),
                        ContentSender::missing)
                .map(missing -> asked.stream()
                        .filter(content -> missing.contains(sha256(content)))
                        .toList());
    }

    private static Set<String> missing(String json) {
        JsonNode answer = Json.parse(json);
        if (!answer.hasNonNull("missing")) {
            throw Json.malformed("missing");
        }
        return Set.copyOf(Json.texts(answer, "missing"));
    }

    private static String sha256(Content content) {
        return content.digest().toString();
    }

    private static List<List<Content>> batches(List<Content> contents) {
        List<List<Content>> batches = new ArrayList<>();
        long room = 0;
        for (Content content : contents) {
            if (content.size() > room) {
                batches.add(new ArrayList<>());
                room = BYTES_PER_UPLOAD;
            }
            batches.get(batches.size() - 1).add(content);
            room -= content.size();
        }
        return batches;
    }

    private Request post(String path, RequestBody body) {
        return transport.request(transport.url("v1/contents" + path)).post(body).build();
    }

    /** Each content as its size, a line feed and its bytes. */
    private static final class Frames extends RequestBody {
        private final List<Content> contents;

        Frames(List<Content> contents) {
            this.contents = contents;
        }

        @Override
        public MediaType contentType() {
            return BYTES;
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            for (Content content : contents) {
                try (Source bytes = Okio.source(content.open())) {
                    sink.writeDecimalLong(content.size()).writeByte('\n').write(bytes, content.size());
                }
            }
        }
    }
}
