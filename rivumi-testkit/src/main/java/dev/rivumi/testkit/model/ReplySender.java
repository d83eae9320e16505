package dev.rivumi.testkit.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.testkit.model.Fault.Effect;
import dev.rivumi.testkit.model.Fault.Point;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends one answer, with its fault. It can stop at any byte. */
final class ReplySender {
    private final ResolvedReply answer;
    private final @Nullable Fault fault;
    private final CompletableFuture<?> modelClosed;
    private final List<byte[]> beforeFault = new ArrayList<>();
    private final List<byte[]> afterFault = new ArrayList<>();
    private final boolean streamed;
    private final int status;

    ReplySender(WireFormat api, ResolvedReply answer, CompletableFuture<?> modelClosed) {
        this.answer = answer;
        this.fault = answer.fault;
        this.modelClosed = modelClosed;
        this.streamed = answer.status == 200 && answer.request.streamed();
        boolean failsLate = fault != null && fault.effect == Effect.ERROR_EVENT && answer.status == 200;
        this.status = failsLate && !streamed ? 500 : answer.status;
        if (streamed) {
            divide(api.stream(answer));
        } else {
            String message = failsLate ? WireFormat.STREAM_ERROR : answer.text;
            halve((status == 200 ? api.whole(answer) : api.error(status, message)).toString());
        }
    }

    /** Returns whether the reply was sent to its end, so that the connection can serve another. */
    boolean send(OutputStream out) throws IOException {
        if (fault != null && fault.point == Point.BEFORE_HEADERS && !goesOnAfter(fault)) {
            return false;
        }
        write(out, head());
        if (answer.request.method().equals("HEAD")) {
            return true;
        }
        writeChunks(out, beforeFault);
        if (fault == null || goesOnAfter(fault)) {
            writeChunks(out, afterFault);
        } else if (fault.effect != Effect.END) {
            return false;
        }
        write(out, "0\r\n\r\n");
        return true;
    }

    private String head() {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.put("Transfer-Encoding", "chunked");
        headers.put("Content-Type", streamed ? "text/event-stream; charset=utf-8" : "application/json");
        answer.headers.forEach(header -> headers.put(header.getKey(), header.getValue()));
        StringBuilder head = new StringBuilder("HTTP/1.1 " + status + (status == 200 ? " OK" : " Error") + "\r\n");
        headers.forEach(
                (name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
        return head.append("\r\n").toString();
    }

    private void divide(StreamEvents events) {
        List<String> all = new ArrayList<>(events.content());
        boolean failsLate = fault != null && fault.effect == Effect.ERROR_EVENT;
        all.addAll(failsLate ? List.of(events.error()) : events.end());
        Point point = fault == null ? Point.BEFORE_END : fault.point;
        int whole = point == Point.BEFORE_END ? events.content().size() : 1;
        for (int i = 0; i < all.size(); i++) {
            if (i == whole && point == Point.MID_EVENT) {
                halve(all.get(i));
            } else {
                (i < whole ? beforeFault : afterFault).add(all.get(i).getBytes(UTF_8));
            }
        }
    }

    private void halve(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        beforeFault.add(Arrays.copyOfRange(bytes, 0, bytes.length / 2));
        afterFault.add(Arrays.copyOfRange(bytes, bytes.length / 2, bytes.length));
    }

    /** Waits out a pause, and returns whether the rest of the reply follows. */
    private boolean goesOnAfter(Fault fault) {
        CompletableFuture.anyOf(fault.resume, modelClosed)
                .handle((result, failure) -> true)
                .join();
        return (fault.effect == Effect.PAUSE || fault.effect == Effect.ERROR_EVENT) && !modelClosed.isDone();
    }

    private static void writeChunks(OutputStream out, List<byte[]> chunks) throws IOException {
        for (byte[] chunk : chunks) {
            out.write((Integer.toHexString(chunk.length) + "\r\n").getBytes(UTF_8));
            out.write(chunk);
            write(out, "\r\n");
        }
    }

    private static void write(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(UTF_8));
        out.flush();
    }
}
