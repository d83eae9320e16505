package dev.rivumi.cli.mcp;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import dev.rivumi.run.UntrustedText;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;

/** One of the client's runs, and how much of its progress the client has heard. The result stays in the store. */
final class FollowedRun {
    private static final int MAX_PROGRESS_LINES = 40;
    private static final int MAX_LINE_CHARS = 400;
    private static final int PATCH_PAGE_CHARS = 50_000;

    private final Runs runs;
    private final String id;
    private final Function<RunResult, String> describe;
    private volatile long heard;

    FollowedRun(Runs runs, String id, Function<RunResult, String> describe) {
        this.runs = runs;
        this.id = id;
        this.describe = describe;
    }

    void cancel() {
        runs.find(id).ifPresent(RunHandle::cancel);
    }

    /** Returns the result and a page of the exact patch, or the latest progress if the wait passes first. */
    List<String> follow(Duration wait, int patchOffset) {
        RunHandle run = runs.find(id).orElseThrow(() -> new IllegalArgumentException("That run has been deleted."));
        Deque<String> progress = awaitEnd(run, wait);
        RunResult result = run.current();
        if (result.status().isTerminal()) {
            return report(result, patchOffset);
        }
        progress.addFirst("The run is " + result.status().id() + ". Call follow_run again.");
        runs.health().cause().ifPresent(progress::add);
        return List.of(String.join("\n", progress));
    }

    private Deque<String> awaitEnd(RunHandle run, Duration wait) {
        long end = System.nanoTime() + wait.toNanos();
        Deque<String> latest = new ArrayDeque<>();
        List<RunEvent> batch;
        do {
            batch = run.events(heard, Duration.ofNanos(Math.max(0, end - System.nanoTime())));
            for (RunEvent event : batch) {
                heard = event.sequence();
                if (latest.size() == MAX_PROGRESS_LINES) {
                    latest.removeFirst();
                }
                latest.add(UntrustedText.line(event.message(), MAX_LINE_CHARS));
            }
        } while (!batch.isEmpty() && end - System.nanoTime() > 0);
        return latest;
    }

    private List<String> report(RunResult result, int patchOffset) {
        String patch = result.patch();
        int from = Math.min(patchOffset, patch.length());
        int to = Math.min(from + PATCH_PAGE_CHARS, patch.length());
        if (to < patch.length() && Character.isLowSurrogate(patch.charAt(to))) {
            to--;
        }
        List<String> texts = new ArrayList<>();
        if (patchOffset == 0) {
            texts.add(describe.apply(result.toBuilder().patch("").build()));
        }
        if (from < to) {
            texts.add(patch.substring(from, to));
        }
        if (to < patch.length()) {
            texts.add("[The patch has " + patch.length() + " characters. Continue with patch_offset " + to + ".]");
        }
        return texts;
    }
}
