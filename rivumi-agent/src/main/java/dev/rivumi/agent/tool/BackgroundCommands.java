package dev.rivumi.agent.tool;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The commands that the model has left running, by id. Each holds an {@link OutputExcerpt} of unread output. Thread-safe. */
final class BackgroundCommands {
    private static final int MAX_RUNNING = 8;

    /** Ended commands can still be read, until they are the oldest of this many. */
    private static final int MAX_REMEMBERED = 32;

    private record Job(Workspace.BackgroundProcess program, OutputExcerpt unread) {
        boolean isRunning() throws ToolException {
            return program.await(Duration.ZERO).isEmpty();
        }

        String report(String state) {
            return (state + "\n" + unread.take()).stripTrailing();
        }
    }

    private final Workspace workspace;
    private final Map<Integer, Job> jobs = new LinkedHashMap<>();
    private int lastId;

    BackgroundCommands(Workspace workspace) {
        this.workspace = workspace;
    }

    synchronized String start(List<String> argv) throws ToolException {
        makeRoom();
        OutputExcerpt output = new OutputExcerpt();
        Job job = new Job(workspace.start(argv, output), output);
        jobs.put(++lastId, job);
        return "Started with id " + lastId + ".";
    }

    String read(int id, Duration wait) throws ToolException {
        Job job = find(id);
        OptionalInt status = job.program().await(wait);
        return job.report(status.isPresent() ? "Exit code " + status.getAsInt() + "." : "Still running.");
    }

    String stop(int id) throws ToolException {
        Job job = find(id);
        if (!job.isRunning()) {
            return read(id, Duration.ZERO);
        }
        job.program().kill();
        return job.report("Stopped.");
    }

    synchronized boolean stopAll() {
        try {
            List<Integer> running = running();
            for (int id : running) {
                find(id).program().kill();
            }
            return !running.isEmpty();
        } catch (ToolException e) {
            throw new IllegalStateException("A background command could not be stopped. " + e.getMessage(), e);
        }
    }

    private synchronized Job find(int id) throws ToolException {
        Job job = jobs.get(id);
        if (job == null) {
            throw new ToolException("No background command has this id. Those running are " + running() + ".");
        }
        return job;
    }

    private void makeRoom() throws ToolException {
        List<Integer> running = running();
        if (running.size() >= MAX_RUNNING) {
            throw new ToolException(
                    "At most " + MAX_RUNNING + " background commands may run. Stop one of " + running + " first.");
        }
        if (jobs.size() >= MAX_REMEMBERED) {
            jobs.keySet().stream()
                    .filter(id -> !running.contains(id))
                    .findFirst()
                    .ifPresent(jobs::remove);
        }
    }

    private List<Integer> running() throws ToolException {
        List<Integer> ids = new ArrayList<>();
        for (Map.Entry<Integer, Job> job : jobs.entrySet()) {
            if (job.getValue().isRunning()) {
                ids.add(job.getKey());
            }
        }
        return ids;
    }
}
