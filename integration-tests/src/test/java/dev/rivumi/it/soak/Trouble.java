package dev.rivumi.it.soak;

import static dev.rivumi.it.durability.Hosts.await;
import static dev.rivumi.run.RunReason.HOST_FAILED;
import static dev.rivumi.run.RunReason.HOST_LOST;

import dev.rivumi.run.RunReason;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** What is done to the hosts while they work, and how a run that it hits may end besides as its scenario says. */
enum Trouble {
    RESTART,
    SHORT_PAUSE,
    LONG_PAUSE(HOST_LOST),
    FULL_HOST_DISK(HOST_FAILED),
    FULL_STORE(HOST_FAILED),
    NO_BACKEND;

    /** Longer than what counts as a pause, and than a store may refuse a whole result. */
    private static final Duration A_WHILE = Duration.ofSeconds(4);

    private static final String LIVE_HOSTS = "SELECT count(*) FROM rivumi_hosts";

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable
    private final Set<RunReason> endings;

    Trouble(RunReason... endings) {
        this.endings = Set.of(endings);
    }

    Set<RunReason> endings() {
        return endings;
    }

    /** The first host is never restarted, so that what it leaks adds up. */
    List<Machine> victims(List<Machine> all, int pick) {
        return switch (this) {
            case RESTART -> all.subList(1, all.size());
            case FULL_STORE -> all;
            default -> List.of(all.get(pick));
        };
    }

    /** Each victim has an agent at the gate. Returns once the trouble is over and its victims can work again. */
    void strike(List<Machine> victims, SoakStorage storage, AgentGate gate) throws Exception {
        Machine first = victims.get(0);
        switch (this) {
            case RESTART -> {
                for (Machine victim : victims) {
                    victim.restart();
                }
            }
            case SHORT_PAUSE -> {
                try (AutoCloseable pause = first.pause()) {
                    Thread.sleep(A_WHILE.toMillis());
                }
            }
            case LONG_PAUSE -> {
                long alive = storage.number(LIVE_HOSTS);
                try (AutoCloseable pause = first.pause()) {
                    await().pollInterval(Duration.ofSeconds(1)).until(() -> storage.number(LIVE_HOSTS) < alive);
                }
            }
            case FULL_HOST_DISK -> {
                try (DiskFiller filler = DiskFiller.fill(first.disk())) {
                    gate.open();
                    first.awaitHealth("java.io.tmpdir is full");
                    Thread.sleep(A_WHILE.toMillis());
                }
            }
            case FULL_STORE -> {
                int before = complaintsOfSpace(victims);
                try (DiskFiller filler = DiskFiller.fill(storage.storeDisk())) {
                    gate.open();
                    // PostgreSQL fails only once a table has to grow.
                    await().pollInterval(Duration.ofMillis(500)).until(() -> complaintsOfSpace(victims) > before);
                    Thread.sleep(A_WHILE.toMillis());
                }
            }
            case NO_BACKEND -> {
                try (AutoCloseable removal = first.removeBubblewrap()) {
                    gate.open();
                    first.awaitHealth("bwrap");
                    Thread.sleep(A_WHILE.toMillis());
                }
            }
        }
        gate.open();
        victims.forEach(victim -> victim.awaitHealth(SoakHost.CAN_WORK));
    }

    private static int complaintsOfSpace(List<Machine> machines) throws IOException {
        int count = 0;
        for (Machine machine : machines) {
            count += (int) machine.log()
                    .lines()
                    .filter(line -> line.contains("No space left"))
                    .count();
        }
        return count;
    }
}
