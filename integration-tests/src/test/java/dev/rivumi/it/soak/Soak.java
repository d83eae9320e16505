package dev.rivumi.it.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.it.soak.Callers.Followed;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.awaitility.core.ConditionFactory;

/** Many runs, most of them unlucky, on hosts in JVMs of their own. Afterwards all must be as it was. */
final class Soak implements AutoCloseable {
    private static final long IDLE_HEAP_KIB = 24 << 10;

    private final SoakStorage storage;
    private final Random random;
    private final AgentGate gate;
    private final CountingModel provider = new CountingModel();
    private final List<Machine> machines = new ArrayList<>();
    private final List<Incident> incidents = new ArrayList<>();

    Soak(SoakStorage storage, Path folder, Random random) throws IOException {
        this.storage = storage;
        this.random = random;
        gate = new AgentGate(folder.resolve("gate"));
        for (Path disk : storage.hostDisks()) {
            machines.add(new Machine(folder, disk, storage.store(), provider.url(), gate));
        }
    }

    /** Spreads the troubles over the runs, one at a time. If they last long, there are more runs than asked for. */
    void run(int count, List<Trouble> troubles) throws Exception {
        Machine elder = machines.get(0);
        JvmResources before;
        long filesBefore;
        List<Followed> runs;
        try (Callers callers = new Callers(storage, provider.url(), random)) {
            warmUp(callers);
            before = elder.resources();
            filesBefore = storage.temporaryFiles();

            tellAll("open");
            long start = System.nanoTime();
            for (Trouble trouble : troubles) {
                submitUpTo(count * (incidents.size() + 1) / (troubles.size() + 2), callers);
                submitDuring(trouble, callers);
            }
            submitUpTo(count, callers);
            runs = callers.awaitAll();
            System.out.println("The store's files take " + (storage.storeBytes() >> 20) + " MiB");
            System.out.printf(
                    "%d runs on %d hosts in %d s%n",
                    runs.size(),
                    machines.size(),
                    Duration.ofNanos(System.nanoTime() - start).toSeconds());
        }
        new Audit(runs, incidents, machines, provider).check();
        assertThat(storage.number("SELECT count(*) FROM rivumi_runs")).isEqualTo(runs.size());

        awaitNoLeftovers();
        JvmResources idle = elder.resources();
        System.out.println("The first host, which was never restarted, and the temporary files of all:");
        System.out.println("  before:        " + before + ", " + filesBefore + " files");
        System.out.println("  idle:          " + idle);
        assertThat(idle.heapKib() - before.heapKib())
                .as("KiB of heap of an idle host")
                .isLessThan(IDLE_HEAP_KIB);
        tellAll("close");
        JvmResources after = patiently().until(elder::resources, now -> now.areBackTo(before));
        System.out.println("  after close(): " + after + ", " + storage.temporaryFiles() + " files");
        assertThat(storage.temporaryFiles()).as("temporary files").isLessThanOrEqualTo(filesBefore);
    }

    @Override
    public void close() {
        machines.forEach(Machine::close);
        provider.close();
    }

    /** Whatever is loaded or started once for a JVM's life does not count as left behind. */
    private void warmUp(Callers callers) throws Exception {
        machines.get(0).tell("open");
        for (RunScenario scenario : RunScenario.values()) {
            callers.submit(scenario);
        }
        callers.awaitAll();
        for (Machine other : machines.subList(1, machines.size())) {
            other.tell("open");
        }
        tellAll("close");
    }

    private static void submitUpTo(int count, Callers callers) throws InterruptedException {
        while (callers.submitted() < count) {
            callers.submitAny();
        }
    }

    private void submitDuring(Trouble trouble, Callers callers) throws Exception {
        List<Machine> victims = trouble.victims(machines, random.nextInt(machines.size()));
        bringAgentsToTheGate(victims, callers);
        FutureTask<Incident> incident = new FutureTask<>(() -> Incident.strike(trouble, victims, storage, gate));
        new Thread(incident, "trouble").start();
        while (!incident.isDone()) {
            callers.submitAny();
        }
        incidents.add(incident.get());
        System.out.println(trouble + " is over at run " + callers.submitted() + ", "
                + incident.get().end());
    }

    /** Agents at the gate fill the other hosts, so in the end each victim gets one. */
    private void bringAgentsToTheGate(List<Machine> victims, Callers callers) throws Exception {
        Map<Machine, Integer> before = new HashMap<>();
        for (Machine victim : victims) {
            before.put(victim, victim.agentsThatHaveWaited());
        }
        gate.shut();
        for (Machine victim : victims) {
            while (victim.agentsThatHaveWaited() == before.get(victim)) {
                callers.submitAny();
            }
        }
    }

    private void awaitNoLeftovers() throws IOException {
        Set<String> sandboxes = new HashSet<>();
        for (Machine machine : machines) {
            sandboxes.addAll(machine.reported("made"));
        }
        patiently().until(() -> Leftovers.now(storage, sandboxes), Leftovers.NONE::equals);
        System.out.println("Left of " + sandboxes.size() + " sandboxes: " + Leftovers.NONE);
    }

    private void tellAll(String order) throws IOException {
        for (Machine machine : machines) {
            machine.tell(order);
        }
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2)).pollDelay(Duration.ZERO).pollInterval(Duration.ofSeconds(1));
    }
}
