package dev.rivumi.it.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A host in a JVM of its own. It reports by printing lines, and ends when its standard input does. */
public final class ChildJvm implements AutoCloseable {
    private final Process process;
    private final Path out;
    private final Path err;

    /** @param folder its temporary folder, which also takes its output */
    public ChildJvm(Path folder, Class<?> main, String... arguments) throws IOException {
        this(folder, List.of(), List.of(), main, arguments);
    }

    /**
     * @param launcher a command that runs the JVM, given as its arguments
     * @param options for the JVM, which override the usual ones
     */
    public ChildJvm(Path folder, List<String> launcher, List<String> options, Class<?> main, String... arguments)
            throws IOException {
        out = Files.createTempFile(folder, "out", ".txt");
        err = Files.createTempFile(folder, "err", ".txt");
        List<String> command = new ArrayList<>(launcher);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + folder,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    /** Returns the words of each line that starts with the given one. */
    public List<List<String>> reports(String kind) throws IOException {
        return Files.readAllLines(out, UTF_8).stream()
                .filter(line -> line.startsWith(kind + " "))
                .map(line -> List.of(line.substring(kind.length() + 1).split(" ", -1)))
                .toList();
    }

    /** Returns what it has written to standard error. */
    public String log() throws IOException {
        return Files.readString(err);
    }

    public void awaitReports(String kind, int count) {
        Hosts.await().until(() -> {
            assertThat(process.isAlive()).as(log()).isTrue();
            return reports(kind).size() >= count;
        });
    }

    void send(String line) throws IOException {
        process.getOutputStream().write((line + "\n").getBytes(UTF_8));
        process.getOutputStream().flush();
    }

    /** Sends a line, and waits for it to report {@code done}. */
    public void tell(String line) throws IOException {
        int done = reports("done").size();
        send(line);
        awaitReports("done", done + 1);
    }

    List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    public void signal(String name) throws Exception {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
        assertThat(kill.waitFor()).isZero();
    }

    /** Sends SIGKILL. */
    void kill() {
        process.toHandle().destroyForcibly();
        awaitExit();
    }

    public void awaitExit() {
        process.onExit().join();
    }

    /** Lets it close its runtime, and returns its exit code. */
    public int finish() throws Exception {
        process.getOutputStream().close();
        return process.waitFor();
    }

    @Override
    public void close() {
        kill();
    }
}
