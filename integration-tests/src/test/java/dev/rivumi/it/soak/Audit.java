package dev.rivumi.it.soak;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.it.soak.Callers.Followed;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.assertj.core.api.SoftAssertions;

/** Holds each run to what was done to it, and each trouble to having left its mark. */
final class Audit {
    private final List<Followed> runs;
    private final List<Incident> incidents;
    private final CountingModel provider;
    private final Map<Machine, Set<String>> taken = new HashMap<>();
    private final SoftAssertions softly = new SoftAssertions();

    Audit(List<Followed> runs, List<Incident> incidents, List<Machine> machines, CountingModel provider)
            throws IOException {
        this.runs = runs;
        this.incidents = incidents;
        this.provider = provider;
        for (Machine machine : machines) {
            taken.put(machine, machine.reported("took"));
        }
    }

    void check() {
        System.out.println("Endings: " + endings(runs));
        System.out.println("Model calls that the provider saw: "
                + runs.stream()
                        .mapToInt(run -> provider.callsOf(run.result().runId()).size())
                        .sum() + "; counted in results: "
                + runs.stream()
                        .mapToLong(run -> run.result().usage().modelRequests())
                        .sum());
        System.out.println("| Trouble | Times | Runs hit | Went back to the queue | Failed by it |");
        runs.forEach(this::checkRun);
        incidents.stream().map(Incident::trouble).distinct().sorted().forEach(this::checkMark);
        softly.assertAll();
    }

    private void checkRun(Followed run) {
        RunResult result = run.result();
        RunReason reason = result.reason().orElseThrow();
        List<String> calls = provider.callsOf(result.runId());
        Set<Trouble> troubles = troublesOf(run);
        Set<RunReason> allowed = EnumSet.copyOf(run.scenario().endings());
        troubles.forEach(trouble -> allowed.addAll(trouble.endings()));
        if (run.scenario() == RunScenario.DESTROY_FAILS && wentBack(run)) {
            allowed.add(RunReason.VERIFIED); // Its sandbox can have been reaped meanwhile.
        }

        String story = "%s, %s, hit by %s: %s %s"
                .formatted(result.runId(), run.scenario(), troubles, result.message(), run.eventTypes());
        softly.check(() -> {
            assertThat(reason).as(story).isIn(allowed);
            assertThat(run.eventTypes())
                    .as(story)
                    .containsOnlyOnce(RunEvent.FINISHED)
                    .endsWith(RunEvent.FINISHED);
            assertThat(result.usage().modelRequests()).as(story).isBetween((long) calls.size(), (long)
                    run.scenario().mostCalls());
            if (run.scenario().endings().contains(reason) && reason != RunReason.CANCELLED) {
                assertThat(calls).as(story).allMatch(sandbox -> result.patch().contains("+" + sandbox));
            }
        });
    }

    private void checkMark(Trouble trouble) {
        List<Followed> hit =
                runs.stream().filter(run -> troublesOf(run).contains(trouble)).toList();
        long times = incidents.stream()
                .filter(incident -> incident.trouble() == trouble)
                .count();
        List<Followed> failed = hit.stream()
                .filter(run ->
                        !run.scenario().endings().contains(run.result().reason().orElseThrow()))
                .filter(run -> trouble.endings().contains(run.result().reason().orElseThrow()))
                .toList();
        System.out.printf(
                "| %s | %d | %d | %d | %s |%n",
                trouble, times, hit.size(), hit.stream().filter(Audit::wentBack).count(), endings(failed));
        softly.assertThat(hit.stream().filter(markOf(trouble)).count())
                .as("runs that %s left its mark on", trouble)
                .isGreaterThanOrEqualTo(times);
    }

    private Predicate<Followed> markOf(Trouble trouble) {
        return switch (trouble) {
            case RESTART -> run -> legsOfWork(run) > 1 && run.result().reason().orElseThrow() == RunReason.VERIFIED;
            case SHORT_PAUSE -> run -> run.result().reason().orElseThrow() == RunReason.VERIFIED;
            case LONG_PAUSE -> run -> run.result().reason().orElseThrow() == RunReason.HOST_LOST;
            case NO_BACKEND -> Audit::wentBack;
            // A small run may need no more room. These troubles last until a host has said that it has none.
            case FULL_HOST_DISK, FULL_STORE -> run -> true;
        };
    }

    private Set<Trouble> troublesOf(Followed run) {
        Set<Trouble> troubles = EnumSet.noneOf(Trouble.class);
        for (Incident incident : incidents) {
            if (incident.fellDuring(run.result())
                    && incident.victims().stream()
                            .anyMatch(victim ->
                                    taken.get(victim).contains(run.result().runId()))) {
                troubles.add(incident.trouble());
            }
        }
        return troubles;
    }

    private int legsOfWork(Followed run) {
        return Set.copyOf(provider.callsOf(run.result().runId())).size();
    }

    private static boolean wentBack(Followed run) {
        return Collections.frequency(run.eventTypes(), RunEvent.QUEUED) > 1;
    }

    private static Map<String, Long> endings(List<Followed> runs) {
        return runs.stream()
                .collect(groupingBy(run -> run.result().reason().orElseThrow().id(), TreeMap::new, counting()));
    }
}
