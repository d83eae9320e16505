package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.chmod;
import static dev.rivumi.sandbox.local.LocalSandboxes.onHost;
import static dev.rivumi.sandbox.local.LocalSandboxes.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** G5 and G6. Each probe runs on the host first, against what the test itself made. */
class IsolationTest {
    private static final SandboxProvider provider = LocalSandboxes.provider();
    private static final Sandbox sandbox = provider.create(SandboxSpec.builder().build());

    @AfterAll
    static void close() {
        provider.close();
    }

    @Test
    void aPortOfTheHostIsOutOfReachAndThereIsOnlyLoopback() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            String probe = connect("AF_INET", "('127.0.0.1', " + listener.getLocalPort() + ")");

            assertThat(onHost(probe)).isEqualTo("connected\n");
            assertThat(sh(sandbox, probe)).contains("ConnectionRefusedError");
        }
        assertThat(sh(
                        sandbox,
                        "python3 -c 'import socket; print(socket.if_nameindex()[0][1])'; tail -n +2 /proc/net/route"))
                .isEqualTo("lo\n");
    }

    @Test
    void aSocketFileOfTheHostIsOutOfReach(@TempDir Path folder) throws IOException {
        Path socket = chmod(folder, "rwxr-xr-x").resolve("socket");
        try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(UnixDomainSocketAddress.of(socket));
            chmod(socket, "rwxrwxrwx");
            String probe = connect("AF_UNIX", "'" + socket + "'");

            assertThat(onHost(probe)).isEqualTo("connected\n");
            assertThat(sh(sandbox, probe)).contains("FileNotFoundError");

            String abi = onHost("/usr/bin/python3 -c 'import ctypes; print(ctypes.CDLL(None).syscall(444, 0, 0, 1))'");
            assumeTrue(Integer.parseInt(abi.strip()) >= 9, "a socket in a mount needs Landlock ABI 9");
            try (Sandbox given = provider.create(
                    SandboxSpec.builder().mount(Mount.readOnly(folder)).build())) {
                assertThat(sh(given, probe)).contains("PermissionError");
            }
        }
    }

    @Test
    void aFileOfTheHostIsOutOfReachEvenIfEveryoneMayReadIt(@TempDir Path folder) throws IOException {
        Path file = chmod(Files.writeString(chmod(folder, "rwxr-xr-x").resolve("file"), "canary"), "rw-r--r--");
        String probe = "cat " + file + " || cat /proc/1/root" + file;

        assertThat(onHost(probe)).isEqualTo("canary");
        assertThat(sh(sandbox, probe)).doesNotContain("canary");
        assertThat(sh(sandbox, "ls -A /home /run $HOME"))
                .isEqualTo("/home:\nsandbox\n\n/home/sandbox:\n\n/run:\npostgresql\nrivumi\n");
        assertThat(sh(sandbox, "ls /").lines())
                .isSubsetOf(
                        "bin",
                        "dev",
                        "etc",
                        "home",
                        "lib",
                        "lib32",
                        "lib64",
                        "proc",
                        "run",
                        "sbin",
                        "tmp",
                        "usr",
                        "var",
                        "workspace");
        assertThat(sh(sandbox, "ls /etc /etc/maven /etc/chromium.d"))
                .doesNotContain("shadow", "settings.xml", "resolv.conf", "apikeys", "npmrc", "pip.conf");
    }

    @Test
    void theRootAndTheGuestCannotBeChanged() {
        assertThat(sh(sandbox, "for f in /file /usr/file /etc/passwd /dev/file $RIVUMI_GUEST; do touch $f; done")
                        .lines())
                .hasSize(5);
        assertThat(sh(sandbox, "chmod 777 $RIVUMI_GUEST")).contains("Read-only");
    }

    @Test
    void seenFromTheHostNoProcessIsRootOrHoldsAVariableOfTheHost() {
        String name = UUID.randomUUID().toString();
        List<String> statuses = new ArrayList<>();
        List<String> environments = new ArrayList<>();
        sandbox.run(Command.of("sh", "-c", "echo up; kill -STOP $$", name).withListener((stderr, bytes) -> {
            ProcessHandle command = LocalSandboxes.processesWith(name).get(0);
            for (ProcessHandle process = command;
                    !process.equals(ProcessHandle.current());
                    process = process.parent().orElseThrow()) {
                statuses.add(LocalSandboxes.proc(process, "status"));
                environments.add(process.equals(command) ? "" : LocalSandboxes.proc(process, "environ"));
            }
            command.destroyForcibly();
        }));

        assertThat(LocalSandboxes.proc(ProcessHandle.current(), "environ")).contains("PATH=");
        assertThat(environments).noneMatch(environment -> environment.contains("PATH="));
        assertThat(statuses)
                .as("the command, its keeper, the supervisor and bubblewrap")
                .hasSize(4);
        assertThat(statuses)
                .allSatisfy(status -> assertThat(status)
                        .doesNotContainPattern("(?m)^(Uid|Gid|Groups):(.*\\s)?0\\b")
                        .contains("CapEff:\t0000000000000000", "NoNewPrivs:\t1"));
    }

    @Test
    void aProcessOfTheHostCannotBeSeen() throws IOException {
        Process sleeper = new ProcessBuilder("sleep", "3030").start();
        try {
            String probe = "grep -lsa '303[0]' /proc/[0-9]*/cmdline";

            assertThat(onHost(probe)).contains("/proc/" + sleeper.pid() + "/");
            assertThat(sh(sandbox, probe)).isEmpty();
        } finally {
            sleeper.destroyForcibly();
        }
    }

    @Test
    void noNamespaceCanBeMadeToRegainPrivileges() throws IOException {
        String probe = "unshare --user true && echo made";
        assumeTrue(onHost(probe).equals("made\n"), "the host allows user namespaces only to bubblewrap");

        assertThat(sh(sandbox, probe)).contains("Operation not permitted");
    }

    private static String connect(String family, String address) {
        return "/usr/bin/python3 -c \"import socket; socket.socket(socket." + family + ").connect(" + address
                + "); print('connected')\"";
    }
}
