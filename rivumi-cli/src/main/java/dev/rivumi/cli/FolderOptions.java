package dev.rivumi.cli;

import dev.rivumi.cli.settings.PrivateFiles;
import dev.rivumi.config.internal.CommandWords;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A request, given as options. */
final class FolderOptions {
    @Option(names = "--dir", required = true, paramLabel = "DIR", description = "The project, as git sees it.")
    Path directory = Path.of("");

    @Option(names = "--task", required = true, paramLabel = "TEXT", description = "What the agent should do.")
    String task = "";

    @Option(names = "--commit", paramLabel = "REV", description = "Run on this commit of DIR, which may be bare.")
    @Nullable
    String commit;

    @Option(names = "--history", paramLabel = "N", description = "Give the sandbox the last N real commits.")
    int history;

    @Option(names = "--base", paramLabel = "REV", description = "Give the sandbox this commit as the ref 'base'.")
    @Nullable
    String base;

    @Option(names = "--ignore", paramLabel = "RULE", description = "Leave this out of DIR, even if git tracks it.")
    List<String> ignored = new ArrayList<>();

    @Option(names = "--allow", paramLabel = "GLOB", description = "A path that it may change. Default: all.")
    List<String> allowed = new ArrayList<>();

    @Option(names = "--read-only", description = "Discard its changes; the answer is the result.")
    boolean readOnly;

    @Option(
            names = "--check",
            paramLabel = "COMMAND",
            description = "A command that must pass, such as 'python3 -m pytest -q'.")
    List<String> checks = new ArrayList<>();

    @Option(names = "--may-change-tests", description = "Let the patch's tests decide, and not those in DIR.")
    boolean mayChangeTests;

    @Option(names = "--must-fail-first", description = "Call no model unless a check fails on the original files.")
    boolean mustFailFirst;

    @Option(names = "--hidden", paramLabel = "DIR", description = "Tests that only the checks see, laid over the root.")
    List<Path> hidden = new ArrayList<>();

    @Option(names = "--keep", paramLabel = "GLOB", description = "Files to bring back from the checks' sandbox.")
    List<String> keep = new ArrayList<>();

    @Option(names = "--follow-up", paramLabel = "RUN", description = "Tell the agent of this earlier run of the store.")
    @Nullable
    String followUp;

    @Option(names = "--model", paramLabel = "NAME", description = "Which configured model to use.")
    @Nullable
    String model;

    @Option(names = "--environment", paramLabel = "NAME", description = "Which environment of --config to use.")
    @Nullable
    String environment;

    @Option(names = "--max-steps", paramLabel = "N", description = "Default: 30.")
    @Nullable
    Integer maxSteps;

    @Option(names = "--max-tokens", paramLabel = "N", description = "The budget of input and output tokens.")
    @Nullable
    Long maxTokens;

    @Option(names = "--max-cost", paramLabel = "AMOUNT", description = "The budget of money. The model needs prices.")
    @Nullable
    BigDecimal maxCost;

    @Option(names = "--wall-time", paramLabel = "SECONDS", description = "Default: 600.")
    @Nullable
    Integer wallTimeSeconds;

    @Option(names = "--check-time", paramLabel = "SECONDS", description = "For the checks. Default: the wall time.")
    @Nullable
    Integer checkTimeSeconds;

    @Option(names = "--apply", description = "Change DIR itself if the run completes.")
    boolean apply;

    @Option(
            names = "--branch",
            paramLabel = "NAME",
            description = "Commit the patch on this new branch if the run completes.")
    @Nullable
    String branch;

    String environment() {
        return Objects.requireNonNullElse(environment, RequestPolicy.DEFAULT_ENVIRONMENT);
    }

    RunRequest request(RequestValidator validator, PrivateFiles privateFiles) {
        if (readOnly && !allowed.isEmpty()) {
            throw new IllegalArgumentException("--read-only and --allow contradict each other. Give one.");
        }
        if (readOnly && branch != null) {
            throw new IllegalArgumentException("--read-only leaves nothing for --branch to commit. Give one.");
        }
        RunRequest.Builder request = validator.request(task).history(history);
        if (commit == null) {
            request.directory(directory);
        } else {
            request.commit(directory, commit);
        }
        if (base != null) {
            request.base(base);
        }
        ignored.forEach(request::ignore);
        // Last, so that no rule of the caller's brings one back.
        privateFiles.ignoreRules(directory).forEach(request::ignore);
        hidden.forEach(privateFiles::requireNoneIn);
        hidden.forEach(request::hiddenDirectory);
        keep.forEach(request::keep);
        if (!readOnly) {
            request.allow(allowed.isEmpty() ? new String[] {"**"} : allowed.toArray(String[]::new));
        }
        checks.forEach(check -> request.check(CommandWords.split(check)));
        request.mayChangeTests(mayChangeTests).mustFailFirst(mustFailFirst);
        if (followUp != null) {
            request.followUp(followUp);
        }
        if (model != null) {
            request.model(model);
        }
        if (environment != null) {
            request.environment(environment);
        }
        if (maxSteps != null) {
            request.maxSteps(maxSteps);
        }
        if (maxTokens != null) {
            request.maxTokens(maxTokens);
        }
        if (maxCost != null) {
            request.maxCost(maxCost);
        }
        if (wallTimeSeconds != null) {
            request.wallTime(Duration.ofSeconds(wallTimeSeconds));
        }
        if (checkTimeSeconds != null) {
            request.checkTime(Duration.ofSeconds(checkTimeSeconds));
        }
        try {
            return request.build();
        } catch (RequestRefusedException refusal) {
            throw privateFiles.explain(refusal, directory);
        }
    }
}
