package dev.rivumi.agent.loop;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;

/** A host whose reviews are scripted. */
final class FakeSupervisor implements RunSupervisor {
    final Queue<String> objections = new ArrayDeque<>();
    private final Instant deadline = Instant.now().plusSeconds(240);
    private final List<String> progress;

    FakeSupervisor(List<String> progress) {
        this.progress = progress;
    }

    @Override
    public Instant deadline() {
        return deadline;
    }

    @Override
    public void progress(String message) {
        progress.add(message);
    }

    @Override
    public Optional<String> review() {
        return Optional.ofNullable(objections.poll());
    }

    @Override
    public String restore(String path) {
        throw new UnsupportedOperationException();
    }
}
