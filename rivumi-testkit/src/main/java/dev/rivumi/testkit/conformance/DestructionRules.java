package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** D: sandboxes are found, and are gone when a provider says so. */
final class DestructionRules {
    static final List<Rule> ALL = List.of(
            new Rule("D1", "destroy is on time and idempotent, and an unknown id is gone", DestructionRules::destroys),
            new Rule("D2", "after close, every call fails as gone", DestructionRules::isGone),
            new Rule("D3", "destroy fails a command in progress", DestructionRules::failsCallsInProgress),
            new Rule("D4", "listing finds exactly the live sandboxes with all the labels", DestructionRules::lists),
            new Rule("D5", "another provider can list and destroy a sandbox", DestructionRules::reaps),
            new Rule("D6", "closing a provider destroys its own sandboxes only", DestructionRules::closes),
            new Rule("D7", "a sandbox ends by itself after its lifetime", DestructionRules::expires));

    private static final String LABEL = "rivumi.conformance";

    private DestructionRules() {}

    private static void destroys(RuleTrial trial) {
        Sandbox sandbox = trial.create();
        trial.destroy(sandbox);
        assertGone(sandbox);
        trial.destroy(sandbox);
        trial.destroy(trial.backend.provider(), RuleTrial.marker());
    }

    private static void isGone(RuleTrial trial) {
        Sandbox sandbox = trial.create();
        BackgroundCall.within(trial.backend.timeToDestroy(), "close", sandbox::close);
        assertGone(sandbox);
        assertFails(Kind.GONE, "run", () -> sandbox.run(trial.script("true")));
        assertFails(Kind.GONE, "write", () -> sandbox.write(List.of(SandboxFile.of("file", ""))));
        assertFails(Kind.GONE, "read", () -> sandbox.read("file", 1));
        assertFails(Kind.GONE, "killAll", sandbox::killAll);
        BackgroundCall.within(trial.backend.timeToDestroy(), "a second close", sandbox::close);
    }

    private static void failsCallsInProgress(RuleTrial trial) throws InterruptedException {
        Sandbox sandbox = trial.create();
        BackgroundCall<CommandResult> running =
                trial.whenReady(sandbox, "trap '' HUP TERM; touch $READY; sleep $FOREVER", sandbox::run);
        trial.destroy(sandbox);
        assertFails(Kind.GONE, "the command in progress", () -> running.await(trial.maxWait()));
    }

    private static void lists(RuleTrial trial) {
        SandboxProvider provider = trial.backend.provider();
        Map<String, String> ours = Map.of(LABEL, RuleTrial.marker());
        assertEquals(Set.of(), ids(provider, ours));
        Map<String, String> labels = new HashMap<>(ours);
        labels.put("Role_1", "Agent.2-x");
        Sandbox first = trial.create(spec -> labelled(spec, labels));
        Sandbox second = trial.create(spec -> labelled(spec, ours).label("Role_1", "check"));

        assertEquals(Set.of(first.id(), second.id()), ids(provider, ours));
        assertEquals(Set.of(first.id()), ids(provider, labels));
        SandboxInfo info = provider.list(labels).orElseThrow().get(0);
        assertTrue(info.labels().entrySet().containsAll(labels.entrySet()), "labels are missing from " + info);
        assertTrue(Duration.between(info.createdAt(), Instant.now()).abs().toHours() < 1, "it is not new: " + info);
        trial.destroy(provider, first.id());
        assertEquals(Set.of(second.id()), ids(provider, ours), "after one was destroyed");
    }

    private static void reaps(RuleTrial trial) {
        Map<String, String> labels = Map.of(LABEL, RuleTrial.marker());
        SandboxProvider reaper = trial.openAnotherProvider();
        assertEquals(Set.of(), ids(reaper, labels));
        Sandbox orphan = trial.create(spec -> labelled(spec, labels));
        assertEquals(Set.of(orphan.id()), ids(reaper, labels));
        trial.destroy(reaper, orphan.id());
        assertEquals(Set.of(), ids(reaper, labels), "after it was destroyed");
        assertFails(Kind.GONE, "a command in it", () -> orphan.run(trial.script("sleep $FOREVER")));
    }

    private static void closes(RuleTrial trial) {
        trial.write(SandboxFile.of(trial.path("mine"), "kept"));
        SandboxProvider other = trial.openAnotherProvider();
        Sandbox sandbox = other.create(trial.backend.spec().build());
        BackgroundCall.within(trial.backend.timeToDestroy(), "closing a provider", other::close);
        assertGone(sandbox);
        assertEquals("kept", trial.text("mine"));
    }

    private static void expires(RuleTrial trial) {
        // A lifetime may count from the start of creation, so it has to allow for a slow one.
        long start = System.nanoTime();
        trial.destroy(trial.create());
        Duration lifetime = Duration.ofNanos(3 * (System.nanoTime() - start)).plusSeconds(2);
        Sandbox sandbox = trial.create(spec -> spec.lifetime(lifetime));
        Command outlast = trial.script("sleep $FOREVER").withTimeout(lifetime.plus(trial.maxWait()));
        assertFails(Kind.GONE, "a command that outlasts the sandbox", () -> sandbox.run(outlast));
    }

    private static SandboxSpec.Builder labelled(SandboxSpec.Builder spec, Map<String, String> labels) {
        labels.forEach(spec::label);
        return spec;
    }

    private static Set<String> ids(SandboxProvider provider, Map<String, String> labels) {
        return provider.list(labels).orElseGet(() -> abort("the backend cannot list")).stream()
                .map(SandboxInfo::id)
                .collect(Collectors.toSet());
    }

    private static void assertGone(Sandbox sandbox) {
        assertFails(Kind.GONE, "using a destroyed sandbox", () -> sandbox.walk(Sandbox.WORKSPACE, below -> false, 100));
    }
}
