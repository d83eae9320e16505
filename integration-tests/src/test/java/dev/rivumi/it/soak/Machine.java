package dev.rivumi.it.soak;

import static dev.rivumi.it.durability.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.it.durability.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A place for one host, with a disk and a bubblewrap of its own, and each JVM that has run there. */
final class Machine implements AutoCloseable {
    private final Path folder;
    private final Path disk;
    private final Path bwrap;
    private final String store;
    private final String modelUrl;
    private final AgentGate gate;
    private final List<ChildJvm> jvms = new ArrayList<>();

    /** @param folder takes its output, and must not fill */
    Machine(Path folder, Path disk, String store, String modelUrl, AgentGate gate) throws IOException {
        this.folder = folder;
        this.disk = disk;
        this.store = store;
        this.modelUrl = modelUrl;
        this.gate = gate;
        bwrap = folder.resolve("bwrap-" + disk.getFileName());
        Files.copy(Path.of("/usr/bin/bwrap"), bwrap, StandardCopyOption.COPY_ATTRIBUTES);
        startJvm();
    }

    Path disk() {
        return disk;
    }

    void tell(String order) throws IOException {
        jvm().tell(order);
    }

    JvmResources resources() throws IOException {
        return JvmResources.of(ask("count"));
    }

    void awaitHealth(String words) {
        await().pollInterval(Duration.ofMillis(250))
                .untilAsserted(() -> assertThat(String.join(" ", ask("health"))).contains(words));
    }

    int agentsThatHaveWaited() throws IOException {
        return jvm().reports("waits").size();
    }

    void restart() throws Exception {
        jvm().signal("TERM");
        jvm().awaitExit();
        startJvm();
        tell("open");
    }

    /** Returns what lets it go on. */
    AutoCloseable pause() throws Exception {
        jvm().signal("STOP");
        return () -> jvm().signal("CONT");
    }

    /** Returns what puts it back. */
    AutoCloseable removeBubblewrap() throws IOException {
        Path removed = Files.move(bwrap, Path.of(bwrap + ".removed"));
        return () -> Files.move(removed, bwrap);
    }

    /** Returns the ids that its JVMs have reported after this word. */
    Set<String> reported(String word) throws IOException {
        Set<String> ids = new HashSet<>();
        for (ChildJvm each : jvms) {
            each.reports(word).forEach(words -> ids.add(words.get(0)));
        }
        return ids;
    }

    String log() throws IOException {
        StringBuilder log = new StringBuilder();
        for (ChildJvm each : jvms) {
            log.append(each.log());
        }
        return log.toString();
    }

    @Override
    public void close() {
        jvm().close();
    }

    private List<String> ask(String question) throws IOException {
        tell(question);
        List<List<String>> answers = jvm().reports(question);
        return answers.get(answers.size() - 1);
    }

    private void startJvm() throws IOException {
        List<String> options = List.of("-Djava.io.tmpdir=" + disk);
        jvms.add(new ChildJvm(
                folder,
                List.of(),
                options,
                SoakHost.class,
                store,
                modelUrl,
                bwrap.toString(),
                gate.file().toString()));
    }

    private ChildJvm jvm() {
        return jvms.get(jvms.size() - 1);
    }
}
