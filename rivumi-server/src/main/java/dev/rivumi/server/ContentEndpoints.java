package dev.rivumi.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Json;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Uploads;
import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.Runs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** {@code /v1/contents}: the content of files, sent ahead of a request that then names it by digest. */
final class ContentEndpoints {
    /** In one call, of either kind. */
    private static final int MAX_COUNT = 10_000;

    private static final int MAX_QUESTION_BYTES = 1 << 20;
    /** A question is held as bytes, text, nodes and digests, and so is its answer. */
    private static final int COPIES_OF_A_QUESTION = 8;

    private static final int SPOOL_HEAP_BYTES = 192 << 10;
    private static final int HEAP_BYTES_PER_CONTENT = 128;

    private final Runs runs;
    private final long maxBytes;

    ContentEndpoints(Runs runs) {
        this.runs = runs;
        this.maxBytes = runs.validator().policy().forRepository().maxTotalBytes();
    }

    /** Returns those of the contents that the caller has. */
    Map<Digest, Content> find(CallQuotas.Caller caller, Collection<Digest> digests) {
        return runs.uploads()
                .map(uploads -> uploads.find(caller.owner(), digests))
                .orElse(Map.of());
    }

    void listMissing(ApiExchange exchange, CallQuotas.Caller caller) throws IOException {
        Uploads uploads = uploads(exchange, ApiExchange.JSON);
        byte[] question = exchange.upload()
                .meteredBy(total -> caller.receive(total * COPIES_OF_A_QUESTION))
                .readNBytes(MAX_QUESTION_BYTES + 1);
        List<Digest> asked = digests(question);
        Map<Digest, Content> found = uploads.find(caller.owner(), asked);
        List<String> missing = asked.stream()
                .filter(digest -> !found.containsKey(digest) && !digest.equals(Content.EMPTY.digest()))
                .map(Digest::toString)
                .toList();
        exchange.sendJson(HttpStatus.OK_200, Json.write(out -> {
            out.writeStartObject();
            Json.writeList(out, "missing", missing);
            out.writeEndObject();
        }));
    }

    void add(ApiExchange exchange, CallQuotas.Caller caller) {
        Uploads uploads = uploads(exchange, "application/octet-stream");
        uploads.add(caller.owner(), receive(exchange.upload().meteredBy(caller::spool), caller));
        exchange.begin(HttpStatus.NO_CONTENT_204);
    }

    private Uploads uploads(ApiExchange exchange, String mediaType) {
        Uploads uploads = runs.uploads()
                .orElseThrow(() ->
                        ApiError.NOT_FOUND.because("This server keeps no content. Give the files in the request."));
        exchange.parameters();
        exchange.requireBodyOf(mediaType);
        return uploads;
    }

    private static List<Digest> digests(byte[] question) {
        if (question.length > MAX_QUESTION_BYTES) {
            throw tooMany();
        }
        try {
            var list = Json.parse(new String(question, UTF_8));
            if (!list.hasNonNull("sha256") || list.size() != 1) {
                throw Json.malformed("sha256");
            }
            List<String> digests = Json.texts(list, "sha256");
            if (digests.size() > MAX_COUNT) {
                throw tooMany();
            }
            return digests.stream().map(Digest::parse).distinct().toList();
        } catch (IllegalArgumentException e) {
            throw new RequestRefusedException(
                    RequestProblem.INVALID_JSON,
                    "Send {\"sha256\": [...]}, with 64 hexadecimal digits for each content.");
        }
    }

    private List<Content> receive(IncomingBody body, CallQuotas.Caller caller) {
        List<Content> contents = new ArrayList<>();
        long total = 0;
        try (Spool spool = new Spool()) {
            ContentFrames frames = new ContentFrames(body);
            for (int count = 1; frames.next(); count++) {
                total += frames.size();
                if (count > MAX_COUNT) {
                    throw tooMany();
                }
                if (total > maxBytes) {
                    throw ApiError.SOURCE_TREE_TOO_LARGE.because(
                            "The contents hold more than " + maxBytes + " bytes. Leave some files out.");
                }
                caller.receive(Math.min(total, SPOOL_HEAP_BYTES) + (long) count * HEAP_BYTES_PER_CONTENT);
                if (frames.size() > 0) {
                    contents.add(spool.write(frames::copyTo));
                }
            }
            return contents;
        } catch (IOException e) {
            throw ApiError.cannotSpool(e);
        }
    }

    private static RequestRefusedException tooMany() {
        return ApiError.REQUEST_TOO_LARGE.because("One call takes at most " + MAX_COUNT + " contents. Make several.");
    }
}
