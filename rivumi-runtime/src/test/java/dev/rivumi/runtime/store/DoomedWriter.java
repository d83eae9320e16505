package dev.rivumi.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.sql.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** A JVM that opens a store, submits a large request, and is sent SIGKILL inside one of its transactions. */
final class DoomedWriter {
    private DoomedWriter() {}

    static RunRequest request() {
        return ContentFixture.request(ContentFixture.files(1, 2_000, 100).plus(ContentFixture.file("z", 2, 13 << 20)));
    }

    /** Kills it once the given transaction, counted from 1, has made its changes and before it commits them. */
    static void killIn(int transaction, TestDatabase database, Path temporary) throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-Djava.io.tmpdir=" + temporary,
                        "-cp",
                        System.getProperty("java.class.path"),
                        DoomedWriter.class.getName(),
                        database.location(),
                        Integer.toString(transaction))
                .redirectError(temporary.resolve("doomed.log").toFile())
                .start();
        try {
            String report = child.inputReader(UTF_8).readLine();
            assertThat(report)
                    .as(Files.readString(temporary.resolve("doomed.log")))
                    .isEqualTo("ready");
        } finally {
            child.toHandle().destroyForcibly();
        }
        assertThat(child.waitFor()).isEqualTo(128 + 9);
    }

    public static void main(String[] arguments) {
        AtomicInteger left = new AtomicInteger(Integer.parseInt(arguments[1]));
        Database doomed = new ForwardingDatabase(TestDatabase.at(arguments[0]).raw()) {

            @Override
            public <T> T write(Work<T> work) {
                return real.write(sql -> {
                    T result = work.run(sql);
                    if (left.decrementAndGet() == 0) {
                        System.out.println("ready");
                        System.exit(System.in.read());
                    }
                    return result;
                });
            }
        };
        Store.open(doomed).submissions().add("doomed", request(), SubmitOptions.defaults(), StoreContract.ROOMY);
        System.exit(0);
    }
}
