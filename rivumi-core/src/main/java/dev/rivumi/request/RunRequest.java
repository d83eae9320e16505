package dev.rivumi.request;

import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.internal.RequestForm;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.AbstractList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** A request that has passed a policy. Immutable. Only a {@link RequestValidator} can make one. */
public final class RunRequest {
    private final RequestPolicy policy;
    private final RequestFields fields;
    private final Loaded loaded;
    private final Tree hiddenTree;
    private final AllowedPaths allowedPaths;

    RunRequest(RequestPolicy policy, RequestFields fields, Loaded loaded, Tree hiddenTree) {
        this.policy = policy;
        this.fields = fields;
        this.loaded = loaded;
        this.hiddenTree = hiddenTree;
        this.allowedPaths = AllowedPaths.of(fields.allowedPaths);
    }

    /** Returns what the agent is told to do. */
    public String instruction() {
        return fields.instruction;
    }

    /** Returns the files and links, sorted by path. */
    public List<SourceFile> files() {
        return new AbstractList<>() {
            @Override
            public SourceFile get(int index) {
                return new SourceFile(tree().entries().get(index));
            }

            @Override
            public int size() {
                return tree().entries().size();
            }
        };
    }

    /** Returns the files that only the checks see, sorted by path. */
    public List<SourceFile> hiddenFiles() {
        return hiddenTree.entries().stream().map(SourceFile::new).toList();
    }

    /** Returns its hidden files as a tree. It is for Rivumi's own modules. */
    public Tree hiddenTree() {
        return hiddenTree;
    }

    /** Returns its files as a tree. It is for Rivumi's own modules. */
    public Tree tree() {
        return loaded.files();
    }

    /** Returns what is known of the repository that it was made from. It is for Rivumi's own modules. */
    public Tree repository() {
        return loaded.repository();
    }

    /** Returns what loading left out unasked, such as an untracked private key. The run's result repeats these. */
    public List<String> warnings() {
        return loaded.warnings();
    }

    /** Returns the bytes in all files together. */
    public long totalBytes() {
        return tree().totalBytes();
    }

    /** Returns what the run may change. */
    public AllowedPaths allowedPaths() {
        return allowedPaths;
    }

    /** Returns the commands that decide the verdict, each as its arguments. */
    public List<List<String>> checks() {
        return Collections.unmodifiableList(fields.checks);
    }

    /** Returns the patterns of the files to bring back from the check sandbox. */
    public List<String> keep() {
        return Collections.unmodifiableList(fields.keep);
    }

    /** Returns whether the patch's tests decide, and not the caller's. */
    public boolean mayChangeTests() {
        return fields.mayChangeTests;
    }

    /** Returns whether the agent starts only if a check fails on the original files. */
    public boolean mustFailFirst() {
        return fields.mustFailFirst;
    }

    /** Returns the model that it names; if none, the host's default is used. */
    public Optional<String> model() {
        return Optional.ofNullable(fields.model);
    }

    /** Returns the environment that it names; if none, {@link RequestPolicy#DEFAULT_ENVIRONMENT} is used. */
    public Optional<String> environment() {
        return Optional.ofNullable(fields.environment);
    }

    /** Returns the id of the earlier run that it follows up. */
    public Optional<String> followUp() {
        return Optional.ofNullable(fields.followUp);
    }

    /** Returns the caller's labels, sorted by name, by which runs can be listed. */
    public Map<String, String> labels() {
        return Collections.unmodifiableMap(new TreeMap<>(fields.labels));
    }

    /** Returns its limits, with the policy's defaults filled in. */
    public RunLimits limits() {
        return policy.defaultLimits().with(fields.limits);
    }

    /** Returns the policy that it passed. */
    public RequestPolicy policy() {
        return policy;
    }

    /**
     * Streams it as UTF-8 JSON that {@link RequestValidator} reads back, and leaves the stream open. Requests that ask
     * for the same give the same bytes. Limits that were not asked for are left to the reader's policy.
     */
    public void writeJson(OutputStream out) throws IOException {
        writeJson(out, RequestForm.WHOLE);
    }

    /** Streams it in the given form. It is for Rivumi's own modules. */
    public void writeJson(OutputStream out, RequestForm form) throws IOException {
        Json.write(out, json -> RequestWriter.write(json, this, form));
    }

    /** Returns a builder that starts from this request, under the same policy. */
    public Builder toBuilder() {
        return toBuilder(policy);
    }

    Builder toBuilder(RequestPolicy under) {
        return new Builder(under, fields.copy()).loaded(loaded).hidden(hiddenTree);
    }

    Map<LimitField, Long> askedLimits() {
        return fields.limits;
    }

    /** Gives only sizes, because the instruction and files may be private. */
    @Override
    public String toString() {
        return "RunRequest[" + tree().entries().size() + " files, " + totalBytes() + " bytes, " + checks().size()
                + " checks]";
    }

    /** Gathers a request. Nothing is read or checked before {@link #build()}. Not thread-safe. */
    public static final class Builder {
        private final RequestPolicy policy;
        private final RequestFields fields;
        private final FileSources sources = new FileSources();

        Builder(RequestPolicy policy, RequestFields fields) {
            this.policy = policy;
            this.fields = fields;
        }

        /**
         * Adds the files that {@code git add --all} would take from a folder, as they are on disk.
         *
         * @throws IllegalStateException if {@code rivumi-git}, which {@code rivumi-runtime} brings, is missing
         */
        public Builder directory(Path folder) {
            sources.addRepository(Objects.requireNonNull(folder, "folder"), null);
            return this;
        }

        /**
         * Adds the files of a commit, whatever the work tree holds. The repository may be bare.
         *
         * @param revision a commit's id, a branch, a tag or an expression such as {@code HEAD~2}
         * @throws IllegalStateException if {@code rivumi-git}, which {@code rivumi-runtime} brings, is missing
         */
        public Builder commit(Path repository, String revision) {
            sources.addRepository(
                    Objects.requireNonNull(repository, "repository"), Objects.requireNonNull(revision, "revision"));
            return this;
        }

        /**
         * Gives the sandboxes the repository's last real commits, for {@code git log} and {@code git blame}. The request
         * is refused if they hold a file that it leaves out.
         *
         * @throws IllegalArgumentException if the count is negative
         */
        public Builder history(int commits) {
            if (commits < 0) {
                throw new IllegalArgumentException("A history holds 0 or more commits, not " + commits + ".");
            }
            sources.history = commits;
            return this;
        }

        /** Gives the sandboxes a real commit as the ref {@code base}, to diff against, as in a review. */
        public Builder base(String revision) {
            sources.base = Objects.requireNonNull(revision, "revision");
            return this;
        }

        /**
         * Leaves more out of each {@link #directory} and {@link #commit}, by rules written as the lines of a {@code .gitignore} at its root.
         * Unlike those, they also leave out what git tracks, such as a large asset or a committed secret.
         */
        public Builder ignore(String... rules) {
            sources.ignored.addAll(List.of(rules));
            return this;
        }

        /** Adds a text file. */
        public Builder file(String path, String text) {
            sources.addFiles(() -> List.of(SourceFile.text(path, text).entry()));
            return this;
        }

        /** Adds a file or link. */
        public Builder file(SourceFile file) {
            return files(List.of(file));
        }

        /** Adds files and links. */
        public Builder files(Collection<SourceFile> files) {
            List<Entry> copy = files.stream().map(SourceFile::entry).toList();
            sources.addFiles(() -> copy);
            return this;
        }

        /** Adds files that were loaded earlier. It is for Rivumi's own modules. */
        public Builder loaded(Loaded files) {
            sources.addLoaded(files);
            return this;
        }

        /** Adds a text file that only the checks see, as {@link #hiddenFiles} describes. */
        public Builder hiddenFile(String path, String text) {
            sources.hidden.addFiles(() -> List.of(SourceFile.text(path, text).entry()));
            return this;
        }

        /**
         * Adds tests that only the checks see, when the patch is judged for the last time. There each takes the place of
         * whatever the request or the patch has at its path. Neither they nor their output reach the agent.
         */
        public Builder hiddenFiles(Collection<SourceFile> files) {
            List<Entry> copy = files.stream().map(SourceFile::entry).toList();
            sources.hidden.addFiles(() -> copy);
            return this;
        }

        /**
         * Adds a folder's files as {@link #hiddenFiles}, with the folder standing for the project's root. If it lies
         * inside a {@link #directory} or {@link #commit}, it is left out of that.
         *
         * @throws IllegalStateException if {@code rivumi-git}, which {@code rivumi-runtime} brings, is missing
         */
        public Builder hiddenDirectory(Path folder) {
            sources.hidden.addFolder(Objects.requireNonNull(folder, "folder"), FileSources.loader());
            return this;
        }

        /** Adds hidden files that were loaded earlier. It is for Rivumi's own modules. */
        public Builder hidden(Tree files) {
            sources.hidden.addFiles(files::entries);
            return this;
        }

        /** Adds patterns, described at {@link AllowedPaths}. Without any the run is read-only. */
        public Builder allow(String... patterns) {
            fields.allowedPaths.addAll(List.of(patterns));
            return this;
        }

        /** Adds a check, which must equal one that the operator allows. Without any the result is unchecked. */
        public Builder check(String... argv) {
            return check(List.of(argv));
        }

        /** Adds a check, as {@link #check(String...)} does. */
        public Builder check(List<String> argv) {
            fields.checks.add(List.copyOf(argv));
            return this;
        }

        /**
         * Adds patterns, described at {@link AllowedPaths}, of files to bring back from the sandbox in which the checks
         * run on the patch, such as reports and coverage. The result lists them, and the run's handle opens them.
         */
        public Builder keep(String... patterns) {
            fields.keep.addAll(List.of(patterns));
            return this;
        }

        /**
         * Sets whether the patch's tests decide. By default the checks must also pass with the caller's tests put back,
         * and none of those may go missing or be skipped, unless an allowed path names it, as {@code src/test/**} does.
         */
        public Builder mayChangeTests(boolean may) {
            fields.mayChangeTests = may;
            return this;
        }

        /** Lets the patch's tests decide, as {@link #mayChangeTests(boolean)} describes. */
        public Builder mayChangeTests() {
            return mayChangeTests(true);
        }

        /** Sets whether the run ends as {@code not_reproduced}, with no model call, if the original files pass. */
        public Builder mustFailFirst(boolean must) {
            fields.mustFailFirst = must;
            return this;
        }

        /** Starts the agent only if a check fails on the original files. */
        public Builder mustFailFirst() {
            return mustFailFirst(true);
        }

        /** Picks one of the operator's models. */
        public Builder model(String name) {
            fields.model = Objects.requireNonNull(name, "name");
            return this;
        }

        /** Picks one of the operator's environments. */
        public Builder environment(String name) {
            fields.environment = Objects.requireNonNull(name, "name");
            return this;
        }

        /**
         * Follows up an ended run of the same owner: the agent is also told that run's instruction, answer and changed
         * files. Nothing else carries over, so apply its patch to this request's files if the work is to build on it.
         */
        public Builder followUp(String runId) {
            fields.followUp = Objects.requireNonNull(runId, "runId");
            return this;
        }

        /** Sets a label, by which the run can be listed. */
        public Builder label(String name, String value) {
            fields.labels.put(Objects.requireNonNull(name, "name"), Objects.requireNonNull(value, "value"));
            return this;
        }

        /** Sets how many turns the agent may take. */
        public Builder maxSteps(int steps) {
            fields.limits.put(LimitField.STEPS, (long) steps);
            return this;
        }

        /** Sets how long the agent may work, rounded down to whole seconds. */
        public Builder wallTime(Duration time) {
            fields.limits.put(LimitField.WALL_TIME, time.toSeconds());
            return this;
        }

        /** Sets how long the checks may take together, rounded down to whole seconds; by default, the wall time. */
        public Builder checkTime(Duration time) {
            fields.limits.put(LimitField.CHECK_TIME, time.toSeconds());
            return this;
        }

        /** Sets how many input and output tokens the run may use together. */
        public Builder maxTokens(long tokens) {
            fields.limits.put(LimitField.TOKENS, tokens);
            return this;
        }

        /** Sets what the run's model calls may cost, rounded down to nine decimals. The model must have prices. */
        public Builder maxCost(BigDecimal amount) {
            fields.limits.put(LimitField.COST, LimitField.countOf(amount));
            return this;
        }

        /**
         * Reads any folder or commit, and validates the request. Later edits to the folder do not change it.
         *
         * @throws RequestRefusedException with every problem found
         */
        public RunRequest build() {
            return fields.validate(policy, sources);
        }
    }
}
