package dev.rivumi.runtime.host;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.internal.LoggableFailure;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunListener;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.BackgroundLoop;
import dev.rivumi.runtime.threads.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands events to the application's listeners, each on its own thread and from its own bounded queue. */
final class ListenerQueues implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ListenerQueues.class);
    private static final int MAX_BEHIND = 10_000;
    private static final Duration LAST_EVENTS_TIME = Duration.ofSeconds(2);

    private final List<Mailbox> mailboxes;

    ListenerQueues(List<RunListener> listeners, Threads threads) {
        mailboxes = listeners.stream()
                .map(listener -> new Mailbox(listener, threads))
                .toList();
    }

    void publish(List<RunEvent> events) {
        mailboxes.forEach(mailbox -> mailbox.post(events));
    }

    /** Gives the listeners a moment for the events that they have not yet seen. */
    @Override
    public void close() {
        Deadline deadline = AwakeClock.deadlineAfter(LAST_EVENTS_TIME);
        for (Mailbox mailbox : mailboxes) {
            mailbox.loop.finish(deadline);
            mailbox.waiting.clear();
        }
    }

    private static final class Mailbox {
        private final Queue<RunEvent> waiting = new LinkedBlockingQueue<>(MAX_BEHIND);
        private final AtomicBoolean dropping = new AtomicBoolean();
        private final BackgroundLoop loop;

        Mailbox(RunListener listener, Threads threads) {
            loop = threads.loop("call a listener", Duration.ofHours(1), () -> deliver(listener));
            loop.start();
        }

        void post(List<RunEvent> events) {
            for (RunEvent event : events) {
                if (!waiting.offer(event) && dropping.compareAndSet(false, true)) {
                    LOG.warn("A listener is {} events behind, and misses some of run {}.", MAX_BEHIND, event.runId());
                }
            }
            loop.wake();
        }

        private void deliver(RunListener listener) {
            for (RunEvent event = waiting.poll(); event != null; event = waiting.poll()) {
                try {
                    listener.onEvent(event);
                } catch (RuntimeException | Error e) {
                    LOG.warn("A listener failed on run {}.", event.runId(), LoggableFailure.of(e));
                }
            }
            dropping.set(false);
        }
    }
}
