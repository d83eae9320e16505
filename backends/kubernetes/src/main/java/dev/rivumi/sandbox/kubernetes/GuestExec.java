package dev.rivumi.sandbox.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import dev.rivumi.sandbox.internal.ByteStreams;
import io.fabric8.kubernetes.client.dsl.ExecListener;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The guest, started in a pod over an exec. An attach would copy the stream, with its files and tokens, into the pod's log. */
final class GuestExec {
    private static final int MAX_ANSWER_BYTES = 1 << 20;
    private static final int MAX_STDERR_BYTES = 4096;

    /** Without a listener the client logs each broken stream as an error. Here its reader reports that. */
    private static final ExecListener QUIET = (code, reason) -> {};

    /** Keeps the start of what is written to it. */
    private static final class FirstBytes extends OutputStream {
        private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
        private final int most;

        FirstBytes(int most) {
            this.most = most;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            kept.write(bytes, offset, Math.min(length, most - kept.size()));
        }

        String text() {
            return kept.toString(UTF_8);
        }
    }

    private final FirstBytes stderr = new FirstBytes(MAX_STDERR_BYTES);
    private final ExecWatch watch;

    /** Starts the supervisor. */
    GuestExec(Cluster cluster, String pod) {
        watch = cluster.call(
                "exec in a pod",
                api -> api.pods()
                        .withName(pod)
                        .inContainer(PodPolicy.CONTAINER)
                        .redirectingInput()
                        .redirectingOutput()
                        .writingError(stderr)
                        .usingListener(QUIET)
                        .exec(Guest.serveCommand(PodPolicy.GUEST).toArray(String[]::new)));
    }

    /** Returns the command line of the guest's mode for pods. */
    static List<String> podCommand(String... words) {
        return Stream.concat(Stream.of(PodPolicy.GUEST, "pod"), Stream.of(words))
                .toList();
    }

    /** Runs {@link #podCommand} and returns what it printed. Its answer is trusted only before other code has run there. */
    static String ask(Cluster cluster, String pod, Duration timeout, String... words) {
        FirstBytes stdout = new FirstBytes(MAX_ANSWER_BYTES);
        FirstBytes stderr = new FirstBytes(MAX_STDERR_BYTES);
        String failed = "The guest could not be run in pod " + pod + ": ";
        String remedy = "Check that the API server can reach the node, and the 'architecture' setting.";
        try (ExecWatch watch = cluster.call(
                "exec in a pod",
                api -> api.pods()
                        .withName(pod)
                        .inContainer(PodPolicy.CONTAINER)
                        .writingOutput(stdout)
                        .writingError(stderr)
                        .usingListener(QUIET)
                        .exec(podCommand(words).toArray(String[]::new)))) {
            Integer status = watch.exitCode().get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            if (status == null || status != 0) {
                throw SandboxException.withRemedy(
                        Kind.FAILED, failed + ClusterFailures.quote("status " + status + ". " + stderr.text()), remedy);
            }
            return stdout.text();
        } catch (ExecutionException e) {
            throw SandboxException.withRemedy(Kind.FAILED, failed + ClusterFailures.quote(e.getMessage()), remedy, e);
        } catch (TimeoutException e) {
            throw SandboxException.withRemedy(
                    Kind.FAILED, failed + "no answer came in " + timeout.toSeconds() + " s.", remedy, e);
        } catch (InterruptedException e) {
            throw Interrupts.failure();
        }
    }

    InputStream stdout() {
        // The client's own stream would wait for a byte when it is asked for none.
        InputStream stdout = watch.getOutput();
        return ByteStreams.input(stdout::read, stdout);
    }

    /** The guest sees the end of its input only when the whole exec is closed. */
    OutputStream stdin() {
        OutputStream stdin = watch.getInput();
        return ByteStreams.output(
                (bytes, offset, length) -> {
                    stdin.write(bytes, offset, length);
                    stdin.flush();
                },
                watch);
    }

    String stderr() {
        return stderr.text();
    }
}
