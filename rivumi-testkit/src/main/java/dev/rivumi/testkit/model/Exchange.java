package dev.rivumi.testkit.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.testkit.model.Fault.Effect;
import dev.rivumi.testkit.model.Fault.Point;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import okio.BufferedSink;
import okio.Okio;
import okio.Socket;
import org.jspecify.annotations.Nullable;

/** Sends one answer, with its fault. The body is written to the socket by hand, so that it can stop at any byte. */
final class Exchange {
    private final Answer answer;
    private final @Nullable Fault fault;
    private final CompletableFuture<?> modelClosed;
    private final List<byte[]> beforeFault = new ArrayList<>();
    private final List<byte[]> afterFault = new ArrayList<>();
    private final boolean streamed;
    private final int status;

    Exchange(Api api, Answer answer, CompletableFuture<?> modelClosed) {
        this.answer = answer;
        this.fault = answer.fault;
        this.modelClosed = modelClosed;
        this.streamed = answer.status == 200 && answer.request.streamed();
        boolean failsLate = fault != null && fault.effect == Effect.ERROR_EVENT && answer.status == 200;
        this.status = failsLate && !streamed ? 500 : answer.status;
        if (streamed) {
            divide(api.stream(answer));
        } else {
            String message = failsLate ? Api.STREAM_ERROR : answer.text;
            halve(Json.write(status == 200 ? api.whole(answer) : api.error(status, message)));
        }
    }

    MockResponse response() {
        MockResponse.Builder response = new MockResponse.Builder();
        if (fault != null && fault.point == Point.BEFORE_HEADERS && !goesOnAfter(fault)) {
            return response.onResponseStart(SocketEffect.ShutdownConnection.INSTANCE)
                    .build();
        }
        response.code(status)
                .removeHeader("Content-Length")
                .addHeader("Transfer-Encoding", "chunked")
                .addHeader("Content-Type", streamed ? "text/event-stream; charset=utf-8" : "application/json");
        answer.headers.forEach(header -> response.setHeader(header.getKey(), header.getValue()));
        return response.socketHandler(this::send).build();
    }

    private void divide(Events events) {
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

    private void send(Socket socket) {
        BufferedSink sink = Okio.buffer(socket.getSink());
        try {
            writeChunks(sink, beforeFault);
            if (fault == null || goesOnAfter(fault)) {
                writeChunks(sink, afterFault);
            } else if (fault.effect != Effect.END) {
                socket.cancel();
                return;
            }
            sink.writeUtf8("0\r\n\r\n").flush();
        } catch (IOException clientHungUp) {
            socket.cancel();
        }
    }

    /** Waits out a pause, and returns whether the rest of the reply follows. */
    private boolean goesOnAfter(Fault fault) {
        CompletableFuture.anyOf(fault.resume, modelClosed)
                .handle((result, failure) -> true)
                .join();
        return (fault.effect == Effect.PAUSE || fault.effect == Effect.ERROR_EVENT) && !modelClosed.isDone();
    }

    private static void writeChunks(BufferedSink sink, List<byte[]> chunks) throws IOException {
        for (byte[] chunk : chunks) {
            sink.writeHexadecimalUnsignedLong(chunk.length)
                    .writeUtf8("\r\n")
                    .write(chunk)
                    .writeUtf8("\r\n")
                    .flush();
        }
    }
}
