package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.assertFails;
import static dev.rivumi.sandbox.local.LocalSandboxes.onHost;
import static dev.rivumi.sandbox.local.LocalSandboxes.sh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Only the difference from an earlier layer is written, and yet each sandbox has exactly its own. */
class LayerReuseTest extends LayerFixture {
    private final LayerEntries entries =
            LayerEntries.of(IntStream.range(0, 30).mapToObj(i -> "base/" + i).toArray(String[]::new));

    @Test
    void onlyWhatDiffersIsWritten() {
        create(entries).close();
        entries.opened.clear();

        Sandbox same = create(entries);
        Sandbox besideIt = create(entries.file("base/1", "cloned"));
        assertThat(sh(same, "cat base/1") + sh(besideIt, "cat base/1")).isEqualTo("base/1cloned");
        besideIt.close();
        Sandbox afterIt = create(entries.file("base/2", "updated"));

        assertThat(sh(same, "cat base/2") + sh(afterIt, "cat base/2")).isEqualTo("base/2updated");
        assertThat(entries.opened).containsExactly("base/1", "base/2");
    }

    @Test
    void ownersShareNothing() {
        create(entries).close();
        entries.opened.clear();

        provider.create(SandboxSpec.builder()
                .layer(entries.layer("another", Sandbox.WORKSPACE))
                .build());

        assertThat(entries.opened).hasSize(30);
    }

    @Test
    void sandboxesCreatedAtOnceLayOutOnce() {
        List<SandboxSpec> specs =
                IntStream.range(0, 4).mapToObj(i -> spec(entries).build()).toList();

        assertThat(specs.parallelStream().map(provider::create).toList())
                .allSatisfy(
                        sandbox -> assertThat(sh(sandbox, "ls base | wc -l")).isEqualTo("30\n"));
        assertThat(entries.opened).hasSize(30);
    }

    @Test
    void aSourceThatFailsSpoilsNoLaterSandbox() {
        create(entries).close();

        assertFails(Kind.FAILED, "bytes stated", () -> create(entries.misstated("base/1", "short", 100)));

        assertThat(sh(create(entries.file("base/1", "base/1")), "cat base/1")).isEqualTo("base/1");
    }

    @Test
    void layersThatWereCleanedAwayAreWrittenAgain() throws IOException {
        create(entries).close();
        assertThat(onHost("rm -r '" + state + "'")).isEmpty();

        assertThat(sh(create(entries), "cat base/1")).isEqualTo("base/1");
    }

    @Test
    void afterRandomEditsEverySandboxHasExactlyItsLayer() {
        Random random = new Random(12);
        Deque<Map.Entry<Sandbox, Layer>> open = new ArrayDeque<>();
        for (int round = 0; round < 40; round++) {
            IntStream.range(0, 3).forEach(i -> edit(random));
            open.add(Map.entry(create(entries), entries.workspace()));
            while (open.size() > random.nextInt(3)) {
                Map.Entry<Sandbox, Layer> oldest = open.remove();
                assertThat(contentOf(oldest.getKey())).isEqualTo(contentOf(oldest.getValue()));
                oldest.getKey().close();
            }
        }
    }

    private void edit(Random random) {
        List<String> names = List.of("a", "a-b", "a.c");
        String path = names.get(random.nextInt(3));
        for (int depth = random.nextInt(3); depth > 0; depth--) {
            entries.folder(path, List.of(0755, 0755, 0555, 0700, 0).get(random.nextInt(5)));
            path += "/" + names.get(random.nextInt(3));
        }
        entries.remove(path);
        switch (random.nextInt(4)) {
            case 0 -> entries.put(path, 0100000 | random.nextInt(01000), "" + random.nextInt(3));
            case 1 -> entries.link(path, "../" + random.nextInt(3));
            case 2 -> entries.folder(path, 0755);
            default -> {}
        }
    }

    private static Map<String, String> contentOf(Layer layer) {
        Map<String, String> content = new TreeMap<>(Map.of("base", 0755 + " "));
        layer.entries().forEach(entry -> content.put(entry.path(), (entry.mode() & 0777) + " " + entry.contentKey()));
        return content;
    }

    private static Map<String, String> contentOf(Sandbox sandbox) {
        Map<String, String> content = new TreeMap<>();
        for (FileInfo entry : sandbox.walk(Sandbox.WORKSPACE, below -> true, 1000)) {
            String text = entry.type() == FileInfo.Type.FILE
                    ? new String(sandbox.read(entry.path(), 100), UTF_8)
                    : entry.linkTarget().orElse("");
            content.put(entry.path(), entry.mode() + " " + text);
        }
        return content;
    }
}
