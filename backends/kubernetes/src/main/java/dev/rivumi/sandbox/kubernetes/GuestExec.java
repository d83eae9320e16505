package dev.rivumi.sandbox.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.backend.Interrupts;
import io.fabric8.kubernetes.client.dsl.ExecListener;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The guest, started in a pod over an exec. An attach would copy the stream, with its files and tokens, into the pod's log. */
final class GuestExec implements AutoCloseable {
    private static final int MAX_ANSWER_BYTES = 1 << 20;
    private static final int MAX_STDERR_BYTES = 4096;

    /** Without a listener the client logs each broken stream as an error. Here its reader reports that. */
    private static final ExecListener QUIET = (code, reason) -> {};

    /** Keeps the start of what is written to it. */
    private static final class Head extends OutputStream {
        private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
        private final int most;

        Head(int most) {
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

    private final Head stderr = new Head(MAX_STDERR_BYTES);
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
        Head stdout = new Head(MAX_ANSWER_BYTES);
        Head stderr = new Head(MAX_STDERR_BYTES);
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
                throw ClusterFailures.of(
                        Kind.FAILED, failed + ClusterFailures.quote("status " + status + ". " + stderr.text()), remedy);
            }
            return stdout.text();
        } catch (ExecutionException e) {
            throw ClusterFailures.of(Kind.FAILED, failed + ClusterFailures.quote(e.getMessage()), remedy, e);
        } catch (TimeoutException e) {
            throw ClusterFailures.of(
                    Kind.FAILED, failed + "no answer came in " + timeout.toSeconds() + " s.", remedy, e);
        } catch (InterruptedException e) {
            throw Interrupts.failure();
        }
    }

    InputStream stdout() {
        return new FilterInputStream(watch.getOutput()) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return length == 0 ? 0 : in.read(bytes, offset, length); // The client's stream would wait for a byte.
            }
        };
    }

    OutputStream stdin() {
        return new FilterOutputStream(watch.getInput()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
            }

            /** The guest sees the end of its input only when the whole exec is closed. */
            @Override
            public void close() {
                GuestExec.this.close();
            }
        };
    }

    String stderr() {
        return stderr.text();
    }

    @Override
    public void close() {
        watch.close();
    }
}
