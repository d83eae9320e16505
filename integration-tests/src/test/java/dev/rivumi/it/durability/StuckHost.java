package dev.rivumi.it.durability;

import dev.rivumi.run.RunHandle;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * A host on the real local backend that brings one run to each given step and leaves it stuck there, so that one
 * SIGKILL strikes at all of them. Only the newest run moves, so every call on the backend is that run's.
 */
final class StuckHost {
    /** A backend call, which of the run's calls of that name it is, and whether the run stops before or after it. */
    static final List<String> STEPS = List.of(
            "before-name-1", // claimed; no sandbox recorded
            "before-create-1",
            "after-create-1",
            "after-write-1", // staged; capability not yet active
            "before-run-1", // token active and in the sandbox
            "during-agent-1",
            "before-killAll-1",
            "before-walkChanges-1",
            "after-stream-2",
            "before-destroy-1",
            "after-destroy-1",
            "before-create-2",
            "after-create-2",
            "before-run-2", // check about to start
            "after-run-2",
            "before-destroy-2",
            "after-destroy-2"); // result about to be committed

    private static final Semaphore STUCK = new Semaphore(0);
    private static final Map<String, Integer> CALLS = new HashMap<>();
    private static volatile String target = "";

    private StuckHost() {}

    /** Takes the store, the model's URL and the steps. */
    public static void main(String[] arguments) throws Exception {
        List<String> steps = List.of(arguments).subList(2, arguments.length);
        Rivumi.Builder builder = Hosts.builder(watched(SandboxProvider.class, Hosts.localOfChild()), arguments[1])
                .agent(StuckHost::agent)
                .maxRunning(steps.size());
        Hosts.useStore(builder, arguments[0]);
        Rivumi rivumi = builder.build();
        rivumi.openSandbox();
        RunHandle finished = submit(rivumi);
        System.out.println("finished " + finished.id() + " " + finished.await().status());
        for (String step : steps) {
            synchronized (CALLS) {
                CALLS.clear();
                target = step;
            }
            String id = submit(rivumi).id();
            STUCK.acquire();
            System.out.println("stuck " + id + " " + step);
        }
        System.out.println("queued " + submit(rivumi).id());
        System.in.read();
    }

    private static RunHandle submit(Rivumi rivumi) {
        return rivumi.submit(rivumi.request("Edit.")
                .file("a.py", "a = 1\n")
                .allow("a.py")
                .check("true")
                .wallTime(Duration.ofHours(1))
                .build());
    }

    private static AgentOutcome agent(AgentContext context) {
        System.out.println("token " + context.runId() + " " + context.token());
        Command edit = Command.of("sh", "-c", "echo 'a = 2' >a.py");
        Command hang = Command.of("sh", "-c", "setsid sleep 3600 & echo started; wait")
                .withListener((stderr, bytes) -> STUCK.release());
        return AgentOutcome.of(context.runInside(target.equals("during-agent-1") ? hang : edit));
    }

    private static <T> T watched(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, values) -> {
                    String name = method.getName();
                    if (name.equals("destroyTimeout")) {
                        return Duration.ofHours(1);
                    }
                    if (name.equals("create")) {
                        System.out.println("sandbox " + ((SandboxSpec) values[0]).id());
                    }
                    reach("before-" + name);
                    try {
                        Object result = method.invoke(real, values);
                        reach("after-" + name);
                        return result instanceof Sandbox sandbox ? watched(Sandbox.class, sandbox) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    private static void reach(String point) {
        boolean reaper = StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith("Reaper")));
        synchronized (CALLS) {
            if (reaper || !target.equals(point + "-" + CALLS.merge(point, 1, Integer::sum))) {
                return;
            }
        }
        STUCK.release();
        new Semaphore(0).acquireUninterruptibly();
    }
}
