package dev.rivumi.runtime.kept;

import dev.rivumi.core.internal.PathPatterns;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.runtime.verdict.VerdictWording;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies the files that a request wants kept out of a check sandbox, under a cap and following no link. */
public final class KeptCollector {
    private static final int MAX_FILES = 10_000;
    private static final long MAX_BYTES = 256L << 20;
    private static final int MAX_LISTED = 1_000_000;

    private enum Omission {
        OVER_THE_CAP("a run keeps at most " + Texts.number(MAX_FILES) + " files and " + (MAX_BYTES >> 20)
                + " MiB. Narrow the patterns of keep"),
        NOT_A_FILE("only regular files with valid paths are kept, and no link is followed"),
        UNREAD("reading stopped at a file that was unreadable or still changing");

        final String because;

        Omission(String because) {
            this.because = because;
        }
    }

    private final Sandbox sandbox;
    private final PathPatterns patterns;
    private final Map<String, Entry> files = new HashMap<>();
    private final Map<Omission, List<String>> omitted = new EnumMap<>(Omission.class);

    private KeptCollector(Sandbox sandbox, List<String> patterns) {
        this.sandbox = sandbox;
        this.patterns = new PathPatterns(patterns);
    }

    /** Returns what earlier checks left, with what the sandbox holds now on top. */
    public static KeptFiles collect(Sandbox sandbox, List<String> patterns, KeptFiles earlier) {
        KeptCollector collector = new KeptCollector(sandbox, patterns);
        earlier.files().entries().forEach(file -> collector.files.put(file.path(), file));
        collector.read(collector.choose(collector.matches()));
        KeptFiles kept = new KeptFiles(Tree.of(collector.files.values()), earlier.warnings());
        for (Map.Entry<Omission, List<String>> left : collector.omitted.entrySet()) {
            kept = kept.warning(
                    "Not kept: " + VerdictWording.some(left.getValue()) + ", because " + left.getKey().because + ".");
        }
        return kept;
    }

    private List<FileInfo> matches() {
        return sandbox
                .walk(
                        Sandbox.WORKSPACE,
                        folder -> PathRules.problem(folder).isEmpty() && patterns.mayAllowBelow(folder),
                        MAX_LISTED)
                .stream()
                .filter(info -> info.type() == FileInfo.Type.FOLDER
                        ? patterns.allowsByName(info.path())
                        : patterns.allows(info.path()))
                .sorted(Comparator.comparing(FileInfo::path))
                .toList();
    }

    /** Counts by the listing, so that a huge file is passed over before it is read. */
    private List<FileInfo> choose(List<FileInfo> matches) {
        long bytes = files.values().stream().mapToLong(Entry::size).sum();
        int count = files.size();
        List<FileInfo> chosen = new ArrayList<>();
        for (FileInfo info : matches) {
            Entry replaced = files.get(info.path());
            long growth = info.size() - (replaced == null ? 0 : replaced.size());
            if (info.type() != FileInfo.Type.FILE
                    || PathRules.problem(info.path()).isPresent()) {
                omit(info, Omission.NOT_A_FILE);
            } else if (growth > MAX_BYTES - bytes || (replaced == null && count == MAX_FILES)) {
                omit(info, Omission.OVER_THE_CAP);
            } else {
                chosen.add(info);
                bytes += growth;
                count += replaced == null ? 1 : 0;
            }
        }
        return chosen;
    }

    private void read(List<FileInfo> chosen) {
        chosen.forEach(info -> files.remove(info.path()));
        try (Spool spool = new Spool()) {
            ListedFiles.copy(
                    sandbox,
                    Sandbox.WORKSPACE,
                    chosen,
                    spool,
                    (info, content) -> files.put(info.path(), Entry.file(info.path(), false, content)));
        } catch (SandboxException e) {
            if (!ListedFiles.caused(e)) {
                throw e;
            }
            chosen.stream()
                    .filter(info -> !files.containsKey(info.path()))
                    .forEach(info -> omit(info, Omission.UNREAD));
        }
    }

    private void omit(FileInfo info, Omission why) {
        omitted.computeIfAbsent(why, none -> new ArrayList<>()).add(info.path());
    }
}
