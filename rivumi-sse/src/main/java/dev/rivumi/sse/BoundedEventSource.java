package dev.rivumi.sse;

import java.io.IOException;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okhttp3.sse.EventSource;
import okhttp3.sse.EventSourceListener;
import okio.AsyncTimeout;
import org.jspecify.annotations.Nullable;

/** One OkHttp call, read as an event stream. */
final class BoundedEventSource implements EventSource, Callback {
    private final Call call;
    private final SseOptions options;
    private final EventSourceListener listener;

    BoundedEventSource(Call call, SseOptions options, EventSourceListener listener) {
        this.call = call;
        this.options = options;
        this.listener = listener;
    }

    @Override
    public Request request() {
        return call.request();
    }

    @Override
    public void cancel() {
        call.cancel();
    }

    @Override
    public void onFailure(Call failed, IOException e) {
        listener.onFailure(this, e, null);
    }

    @Override
    public void onResponse(Call answered, Response response) {
        try (response) {
            MediaType type = response.body().contentType();
            if (!response.isSuccessful()) {
                listener.onFailure(this, null, response);
            } else if (type == null
                    || !type.type().equals("text")
                    || !type.subtype().equals("event-stream")) {
                listener.onFailure(this, new IllegalStateException("Invalid content-type: " + type), response);
            } else {
                stream(response);
            }
        }
    }

    private void stream(Response response) {
        // A stream lives long, so the timeout for the whole call ends here. The read timeout goes on.
        if (call.timeout() instanceof AsyncTimeout timeout) {
            timeout.exit();
        }
        Response bodiless = response.newBuilder()
                .body(ResponseBody.create(new byte[0], null))
                .build();
        try {
            SseReader reader = SseReader.open(response.body().byteStream(), options);
            checkNotCanceled();
            listener.onOpen(this, bodiless);
            for (SseEvent event = reader.next(); event != null; event = reader.next()) {
                checkNotCanceled();
                listener.onEvent(this, nullIfEmpty(event.lastEventId()), nullIfEmpty(event.typeField()), event.data());
            }
            checkNotCanceled();
        } catch (Exception e) { // Kotlin listeners can throw any checked exception.
            Exception failure = call.isCanceled() ? new IOException("canceled", e) : e;
            // Otherwise closing the body would first try to drain it.
            call.cancel();
            listener.onFailure(this, failure, bodiless);
            return;
        }
        listener.onClosed(this);
    }

    private void checkNotCanceled() throws IOException {
        if (call.isCanceled()) {
            throw new IOException("canceled");
        }
    }

    private static @Nullable String nullIfEmpty(String text) {
        return text.isEmpty() ? null : text;
    }
}
