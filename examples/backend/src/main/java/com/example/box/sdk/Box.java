package com.example.box.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** One machine of the made-up service. It runs scripts to their end and moves whole files, and has no stream. */
public final class Box {
    private static final String FILES = "/var/tmp";
    private static final String DROP_ROOT = "setpriv --reuid=65534 --regid=65534 --clear-groups ";
    private static final String BUBBLEWRAP = "bwrap --unshare-pid --unshare-net --unshare-ipc --new-session"
            + " --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64"
            + " --proc /proc --dev /dev --perms 1777 --tmpfs /tmp --dir /var --setenv PATH /usr/bin:/bin";
    private static final String AS_APP =
            " --unshare-user --uid 1000 --tmpfs /workspace --tmpfs /home/sandbox --tmpfs /run/rivumi";

    /** Answers each line "CALL SCRIPT" with "CALL OUTPUT", in base64 and short enough to be written at once. */
    private static final String AGENT = """
            while read -r call script; do
              (echo "$call $(sh -c "$(echo "$script" | base64 -d)" | tail -c 2000 | base64 -w0)" &)
            done""";

    private final String name;
    private final Map<String, String> tags;
    private final Instant createdAt = Instant.now();
    private final Map<String, CompletableFuture<String>> calls = new ConcurrentHashMap<>();
    private final Path files;
    private final Process process;

    Box(String name, Map<String, String> tags, Duration lifetime, boolean asRoot) throws IOException {
        this.name = name;
        this.tags = Map.copyOf(tags);
        files = Files.createTempDirectory("box");
        Files.setPosixFilePermissions(files, PosixFilePermissions.fromString("rwxr-xr-x"));
        boolean dropsRoot = !asRoot && Files.getAttribute(files, "unix:uid").equals(0);
        if (dropsRoot) {
            Files.setAttribute(files, "unix:uid", 65534);
        }
        List<String> argv = new ArrayList<>(
                List.of(((dropsRoot ? DROP_ROOT : "") + BUBBLEWRAP + (asRoot ? "" : AS_APP)).split(" ")));
        argv.addAll(List.of("--bind", files.toString(), FILES));
        argv.addAll(List.of("timeout", "--foreground", Long.toString(lifetime.toSeconds()), "sh", "-c"));
        argv.add(AGENT);
        ProcessBuilder launcher = new ProcessBuilder(argv).redirectError(ProcessBuilder.Redirect.INHERIT);
        launcher.environment().clear();
        process = launcher.start();
        Thread reader = new Thread(this::readAnswers, "box-" + name);
        reader.setDaemon(true);
        reader.start();
    }

    public String name() {
        return name;
    }

    public Map<String, String> tags() {
        return tags;
    }

    public Instant createdAt() {
        return createdAt;
    }

    /** Runs a script for at most a minute, and returns the end of its standard output. */
    public String exec(String script) throws IOException {
        String call = UUID.randomUUID().toString();
        CompletableFuture<String> answer = new CompletableFuture<>();
        calls.put(call, answer);
        try {
            process.outputWriter()
                    .write(call + " " + Base64.getEncoder().encodeToString(script.getBytes(UTF_8)) + "\n");
            process.outputWriter().flush();
            return answer.orTimeout(1, TimeUnit.MINUTES).join();
        } catch (CompletionException e) {
            throw new IOException("the box did not answer", e);
        } finally {
            calls.remove(call);
        }
    }

    /** Writes a file below /var/tmp. */
    public synchronized void upload(String path, byte[] content) throws IOException {
        Files.setPosixFilePermissions(Files.write(onHost(path), content), PosixFilePermissions.fromString("rw-r--r--"));
    }

    /** Reads a file below /var/tmp. */
    public byte[] download(String path) throws IOException {
        return Files.readAllBytes(onHost(path));
    }

    synchronized void delete(long timeoutMillis) throws IOException {
        Instant deadline = Instant.now().plusMillis(timeoutMillis);
        while (process.isAlive()) {
            if (Instant.now().isAfter(deadline)) {
                throw new IOException("the box is still running");
            }
            // The first process takes all others with it, and then bubblewrap exits.
            process.children().forEach(ProcessHandle::destroyForcibly);
            LockSupport.parkNanos(2_000_000);
        }
        if (Files.exists(files)) {
            try (Stream<Path> all = Files.walk(files)) {
                for (Path file : all.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private Path onHost(String path) throws IOException {
        if (!Path.of(path).normalize().startsWith(FILES)) {
            throw new IOException(path + " is not below " + FILES);
        }
        return files.resolve(Path.of(FILES).relativize(Path.of(path)));
    }

    private void readAnswers() {
        try {
            process.inputReader()
                    .lines()
                    .map(line -> line.split(" ", 2))
                    .forEach(line -> calls.getOrDefault(line[0], new CompletableFuture<>())
                            .complete(new String(Base64.getDecoder().decode(line[1]), UTF_8)));
        } finally {
            calls.values().forEach(call -> call.completeExceptionally(new IOException("the box has stopped")));
        }
    }
}
