package dev.rivumi.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InputStream;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class OptionalAbilitiesTest {
    /** Has only the methods that every backend must write. */
    private static final class PlainSandbox implements Sandbox {
        @Override
        public String id() {
            return "plain";
        }

        @Override
        public Set<Protection> protections() {
            return Set.of();
        }

        @Override
        public CommandResult run(Command command) {
            throw new AssertionError("It would run with " + command.openStdin());
        }

        @Override
        public void write(Iterable<SandboxFile> files) {}

        @Override
        public void read(Collection<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) {}

        @Override
        public List<FileInfo> walk(String folder, Predicate<String> enter, int maxEntries) {
            return List.of();
        }

        @Override
        public void killAll() {}

        @Override
        public void close() {}
    }

    @Test
    void aBackendThatLacksThemRefusesEach() {
        Sandbox sandbox = new PlainSandbox();
        List<ThrowingCallable> calls = List.of(
                () -> sandbox.start(Command.of("true")),
                () -> sandbox.run(Command.of("true").withTerminal(80, 24)),
                () -> sandbox.connect(80),
                () -> sandbox.connect(80, Duration.ofDays(1)),
                () -> PortForward.open(sandbox, 80),
                () -> sandbox.open("file", 1),
                () -> sandbox.write("file", InputStream.nullInputStream()));

        for (ThrowingCallable call : calls) {
            assertThatThrownBy(call)
                    .isInstanceOfSatisfying(
                            SandboxException.class,
                            e -> assertThat(e.kind()).isEqualTo(SandboxException.Kind.UNSUPPORTED));
        }
    }
}
