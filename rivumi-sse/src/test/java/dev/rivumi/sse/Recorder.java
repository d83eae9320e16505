package dev.rivumi.sse;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;

/** A subscriber that asks for nothing by itself. */
final class Recorder implements Flow.Subscriber<SseEvent> {
    final List<SseEvent> events = new CopyOnWriteArrayList<>();
    final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    final CompletableFuture<SseEvent> first = new CompletableFuture<>();
    final CompletableFuture<Void> end = new CompletableFuture<>();

    static Recorder of(Flow.Publisher<SseEvent> publisher) {
        Recorder recorder = new Recorder();
        publisher.subscribe(recorder);
        return recorder;
    }

    Recorder request(long count) {
        subscription.join().request(count);
        return this;
    }

    List<String> data() {
        return events.stream().map(SseEvent::data).toList();
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
    }

    @Override
    public void onNext(SseEvent event) {
        events.add(event);
        first.complete(event);
    }

    @Override
    public void onError(Throwable failure) {
        end.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        end.complete(null);
    }
}
