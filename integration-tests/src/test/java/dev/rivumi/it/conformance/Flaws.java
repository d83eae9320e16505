package dev.rivumi.it.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.it.ForwardingProvider;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Providers that are each wrong in one way that real ones have been. */
final class Flaws {
    private Flaws() {}

    /** Reports a timeout and leaves the command running. */
    static SandboxProvider leaksAChild() {
        return running((real, command) -> CompletableFuture.supplyAsync(
                        () -> real.run(command.withTimeout(Duration.ofMinutes(5))), task -> new Thread(task).start())
                .completeOnTimeout(
                        CommandResult.of(137, CommandResult.Ending.TIMED_OUT, Output.of(""), Output.of("")),
                        command.timeout().toMillis(),
                        TimeUnit.MILLISECONDS)
                .join());
    }

    /** Makes a provider like a service that gives a command's output only at its end. */
    static Supplier<SandboxProvider> withoutStreaming(Supplier<SandboxProvider> streaming) {
        return () -> new ForwardingProvider(streaming.get()) {
            @Override
            public Sandbox create(SandboxSpec spec) {
                Sandbox real = super.create(spec);
                return new ForwardingSandbox(real) {
                    @Override
                    public CommandResult run(Command command) {
                        return real.run(command.withListener((stderr, bytes) -> {}));
                    }
                };
            }
        };
    }

    /** Enforces a timeout by killing every command. */
    static SandboxProvider killsBystanders() {
        return running((real, command) -> {
            CommandResult result = real.run(command);
            if (result.timedOut()) {
                real.killAll();
            }
            return result;
        });
    }

    static SandboxProvider killsNothing() {
        return sandboxes(real -> new ForwardingSandbox(real) {
            @Override
            public void killAll() {}
        });
    }

    static SandboxProvider losesTheInterrupt() {
        return running((real, command) -> {
            try {
                return real.run(command);
            } finally {
                Thread.interrupted();
            }
        });
    }

    static SandboxProvider ignoresTheOutputCap() {
        return running((real, command) -> real.run(command.withMaxOutputBytes(Integer.MAX_VALUE)));
    }

    static SandboxProvider decodesOutput() {
        return running((real, command) -> {
            CommandResult result = real.run(command);
            return CommandResult.of(
                    result.exitCode(),
                    result.ending(),
                    Output.of(result.stdout().text()),
                    result.stderr());
        });
    }

    static SandboxProvider dropsEmptyArguments() {
        return running((real, command) -> real.run(Command.of(
                command.argv().stream().filter(word -> !word.isEmpty()).toList())));
    }

    static SandboxProvider cutsLongFilesShort() {
        return sandboxes(real -> new ForwardingSandbox(real) {
            @Override
            public byte[] read(String path, int maxBytes) {
                return Arrays.copyOf(real.read(path, 1 << 20), maxBytes);
            }
        });
    }

    static SandboxProvider readsThroughLinks() {
        return sandboxes(real -> new ForwardingSandbox(real) {
            @Override
            public byte[] read(String path, int maxBytes) {
                return real.run(Command.of("cat", path)).stdout().bytes();
            }
        });
    }

    static SandboxProvider writesThroughLinks() {
        return sandboxes(real -> new ForwardingSandbox(real) {
            @Override
            public void write(Iterable<SandboxFile> files) {
                for (SandboxFile file : files) {
                    if (file.linkTarget().isPresent()) {
                        real.write(List.of(file));
                    } else {
                        String text = UTF_8.decode(file.content()).toString();
                        real.run(Command.of("sh", "-c", "mkdir -p ${0%/*}; printf %s $1 > $0", file.path(), text));
                    }
                }
            }
        });
    }

    /** Declares what the local backend does, and runs the rule's probes on the host, in a folder of the test's. */
    static SandboxProvider confinesNothing(Path folder) {
        return running((real, command) -> {
            try {
                Process process = new ProcessBuilder(command.argv())
                        .directory(folder.toFile())
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                try (OutputStream stdin = process.getOutputStream()) {
                    command.openStdin().orElseGet(InputStream::nullInputStream).transferTo(stdin);
                }
                Output stdout = Output.of(new String(process.getInputStream().readAllBytes(), UTF_8));
                int status = process.onExit().join().exitValue();
                return CommandResult.of(status, CommandResult.Ending.EXITED, stdout, Output.of(""));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static SandboxProvider leaksAVariable(String name) {
        return specs(spec -> spec.variable(name, System.getenv(name)));
    }

    static SandboxProvider ignoresLimits() {
        return specs(spec -> spec.memoryBytes(1 << 30).maxProcesses(512).diskBytes(1 << 30));
    }

    /** Declares nothing, and yet accepts a spec whatever it requires. */
    static SandboxProvider declaresNothing() {
        return new ForwardingProvider(SandboxProviders.load("local")) {
            @Override
            public Probe probe() {
                return Probe.usable(Set.of());
            }
        };
    }

    static SandboxProvider hangsOnDestroy() {
        return new ForwardingProvider(SandboxProviders.load("local")) {
            @Override
            public Duration destroyTimeout() {
                return Duration.ofMillis(1);
            }

            @Override
            public void destroy(String id) {
                try {
                    new CountDownLatch(1).await();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
        };
    }

    static SandboxProvider onlyPretendsToDestroy() {
        return new ForwardingProvider(SandboxProviders.load("local")) {
            @Override
            public void destroy(String id) {}
        };
    }

    static SandboxProvider listsNothing() {
        return new ForwardingProvider(SandboxProviders.load("local")) {
            @Override
            public Optional<List<SandboxInfo>> list(Map<String, String> labels) {
                return Optional.of(List.of());
            }
        };
    }

    private static SandboxProvider running(BiFunction<Sandbox, Command, CommandResult> run) {
        return sandboxes(real -> new ForwardingSandbox(real) {
            @Override
            public CommandResult run(Command command) {
                return run.apply(real, command);
            }
        });
    }

    private static SandboxProvider sandboxes(UnaryOperator<Sandbox> wrap) {
        return new ForwardingProvider(SandboxProviders.load("local")) {
            @Override
            public Sandbox create(SandboxSpec spec) {
                return wrap.apply(super.create(spec));
            }
        };
    }

    private static SandboxProvider specs(UnaryOperator<SandboxSpec.Builder> change) {
        return new ForwardingProvider(SandboxProviders.load("local")) {
            @Override
            public Sandbox create(SandboxSpec spec) {
                return super.create(change.apply(spec.toBuilder().id(spec.id())).build());
            }
        };
    }
}
