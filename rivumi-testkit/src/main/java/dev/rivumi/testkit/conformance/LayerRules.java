package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** W: workspaces that start from a layer, and what has changed in them. */
final class LayerRules {
    static final List<Rule> ALL = List.of(
            new Rule("W1", "without a layer, walkChanges vouches for nothing", LayerRules::walksAll),
            new Rule("W2", "a sandbox has its layers' files, and changes them for itself alone", LayerRules::isolates),
            new Rule("W3", "walkChanges vouches for nothing that a command changed", LayerRules::findsChanges),
            new Rule("W4", "a folder of a layer is renamed, not copied", LayerRules::renames),
            new Rule("W5", "a layer is laid out through no link", LayerRules::followsNoLink));

    /** A file that holds its own path, or a link. */
    private record Entry(String path, int mode, String linkTarget) implements Layer.Entry {
        @Override
        public long size() {
            return path.getBytes(UTF_8).length;
        }

        @Override
        public Object contentKey() {
            return path;
        }

        @Override
        public InputStream open() {
            return new ByteArrayInputStream(path.getBytes(UTF_8));
        }
    }

    private LayerRules() {}

    private static void walksAll(RuleTrial trial) {
        Sandbox sandbox = trial.create();
        sandbox.write(List.of(SandboxFile.of("a/file", ""), SandboxFile.of("pruned/file", "")));
        List<FileInfo> found = sandbox.walkChanges("a"::equals, 3);
        assertEquals(sandbox.walk(Sandbox.WORKSPACE, "a"::equals, 3), found);
        assertTrue(found.stream().noneMatch(FileInfo::unchanged), "something is flagged in " + found);
    }

    private static void isolates(RuleTrial trial) {
        assumeLayers(trial);
        List<Sandbox> both = Stream.generate(() -> trial.create(spec ->
                        spec.layer(files(Sandbox.WORKSPACE, "a", "日本/b")).layer(files(Sandbox.HOME, ".m2/c"))))
                .limit(2)
                .toList();
        String show = "cat a */b ~/.m2/c";
        assertEquals("a+-+", sh(trial, both.get(0), "printf + >> a; printf - > 日本/b; printf + > ~/.m2/c; " + show));
        assertEquals("a日本/b.m2/c", sh(trial, both.get(1), show));
    }

    private static void findsChanges(RuleTrial trial) {
        assumeLayers(trial);
        Layer layer = files(
                Sandbox.WORKSPACE,
                "edited/in/f",
                "gone/f",
                "kept/f",
                "left/f",
                "linked/f",
                "mode/f",
                "right/f",
                "shut/f");
        Sandbox sandbox = trial.create(spec -> spec.layer(layer));
        sh(trial, sandbox, """
                set -e
                cp -p edited/in/f time; printf EDITED/IN/F > edited/in/f; touch -r time edited/in/f; rm time
                rm gone/f
                mv left swap; mv right left; mv swap right
                ln linked/f twin; printf more >> twin; rm twin
                chmod +x mode/f
                printf more >> shut/f; chmod 0 shut
                """);
        sandbox.killAll();
        List<String> offered = new ArrayList<>();
        List<FileInfo> found = sandbox.walkChanges(offered::add, 100);
        boolean vouched = found.stream().anyMatch(entry -> entry.path().equals("kept") && entry.unchanged());
        assertEquals(!vouched, offered.contains("kept"), "only a folder that is not vouched for is offered");
        assertEquals(withoutKept(sandbox.walk(Sandbox.WORKSPACE, folder -> true, 100)), withoutKept(found));
    }

    private static void renames(RuleTrial trial) {
        assumeLayers(trial);
        Sandbox sandbox = trial.create(spec -> spec.layer(files(Sandbox.WORKSPACE, "a/b/c", "a/d")));
        // Where a rename is refused, mv copies, which parts the two names of the file.
        assertEquals("a/b/c+a/d", sh(trial, sandbox, "ln a/b/c twin; mv a z; printf + >> twin; cat z/b/c z/d"));
        assertFalse(sandbox.run(trial.script("ls a")).succeeded(), "the old name is still there");
    }

    private static void followsNoLink(RuleTrial trial) {
        assumeLayers(trial);
        Layer layer = Layer.of(
                "conformance",
                Sandbox.WORKSPACE,
                List.of(new Entry("a", 040755, ""), new Entry("b", 0120777, "a"), new Entry("b/file", 0100644, "")));
        assertFails(Kind.BAD_PATH, "a file below a link", () -> trial.create(spec -> spec.layer(layer)));
    }

    private static List<FileInfo> withoutKept(List<FileInfo> entries) {
        return entries.stream()
                .filter(entry -> !entry.path().startsWith("kept"))
                .toList();
    }

    private static void assumeLayers(RuleTrial trial) {
        assumeTrue(trial.backend.provider().canCopyOnWrite(), "the backend cannot copy on write here");
    }

    private static Layer files(String folder, String... paths) {
        return Layer.of(
                "conformance",
                folder,
                Stream.of(paths).map(path -> new Entry(path, 0100644, "")).toList());
    }

    private static String sh(RuleTrial trial, Sandbox sandbox, String script) {
        return RuleTrial.outputOf(sandbox.run(trial.script(script)));
    }
}
