package dev.rivumi.gateway.transcript;

import dev.rivumi.gateway.RecordedCall;
import java.nio.ByteBuffer;
import java.util.List;
import okio.Buffer;

/** Records a call on the caller's thread, since a fuzzer would spend its time waiting for a transcriber's. */
public final class RecordedCalls {

    private RecordedCalls() {}

    public static RecordedCall of(byte[] request, byte[] reply, String key, String token) {
        CallCopy copy = new CallCopy(new CallCopy.Caller("run", 1, token), "/v1", bytes -> true, ended -> {});
        copy.onRequest(new Buffer().write(request), request.length);
        copy.onReply(200, ByteBuffer.wrap(reply), true);
        return copy.toCall(new TranscriptMask(List.of(key), token));
    }
}
