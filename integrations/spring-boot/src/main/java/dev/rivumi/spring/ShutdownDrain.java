package dev.rivumi.spring;

import dev.rivumi.runtime.Rivumi;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Closes Rivumi while the web server finishes its requests or just after, and before any bean that runs need is
 * destroyed. It cannot be opened again, so a context that is only stopped or paused leaves it open.
 */
final class ShutdownDrain implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {
    /** Boot's web servers finish their requests 1,024 below the default phase, and stop 2,048 below it. */
    private static final int PHASE = DEFAULT_PHASE - 1_536;

    /** For requests that are about to submit a run. */
    private static final long HEAD_START_SECONDS = 2;

    private final Rivumi rivumi;
    private final ApplicationContext context;
    private final CountDownLatch requestsFinished = new CountDownLatch(1);
    private volatile boolean closing;

    ShutdownDrain(Rivumi rivumi, ApplicationContext context) {
        this.rivumi = rivumi;
        this.context = context;
    }

    /** A child, such as the context of a management port, sends its events to its parent too. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            closing = true;
            Thread thread = new Thread(this::drainBesideSlowRequests, "rivumi-drain");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** A request that waits for its run could use up the platform's whole grace period, leaving none to save the run. */
    private void drainBesideSlowRequests() {
        try {
            while (!requestsFinished.await(HEAD_START_SECONDS, TimeUnit.SECONDS)) {
                if (rivumi.health().running() > 0) {
                    rivumi.close();
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void start() {}

    /** It blocks, so that Rivumi's drain timeout bounds it, and not Spring's timeout for a phase. */
    @Override
    public void stop() {
        if (closing) {
            requestsFinished.countDown();
            rivumi.close();
        }
    }

    @Override
    public boolean isRunning() {
        return true;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
