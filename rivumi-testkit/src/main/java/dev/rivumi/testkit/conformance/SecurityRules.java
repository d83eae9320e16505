package dev.rivumi.testkit.conformance;

import static dev.rivumi.sandbox.Protection.EGRESS_DENIED;
import static dev.rivumi.sandbox.Protection.FILE_ISOLATION;
import static dev.rivumi.sandbox.Protection.LANDLOCK;
import static dev.rivumi.sandbox.Protection.NON_ROOT;
import static dev.rivumi.sandbox.Protection.NO_NEW_PRIVILEGES;
import static dev.rivumi.sandbox.Protection.PROCESS_ISOLATION;
import static dev.rivumi.sandbox.Protection.SECCOMP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** S: each declared protection is really in force. Probes aim only at what the rule itself put on the host. */
final class SecurityRules {
    static final List<Rule> ALL = List.of(
            Rule.of(FILE_ISOLATION, "S1", "a host file is out of reach", SecurityRules::hidesFiles),
            Rule.of(FILE_ISOLATION, "S2", "no process holds a host variable", SecurityRules::hidesVariables),
            Rule.of(PROCESS_ISOLATION, "S3", "a host process is out of reach", SecurityRules::hidesProcesses),
            Rule.of(EGRESS_DENIED, "S4", "a port on the host's loopback is out of reach", SecurityRules::deniesEgress),
            Rule.of(EGRESS_DENIED, "S5", "the sandbox has no route out", SecurityRules::hasNoRoute),
            Rule.of(NON_ROOT, "S6", "commands are not root and have no capability", SecurityRules::isNotRoot),
            Rule.of(NO_NEW_PRIVILEGES, "S7", "no_new_privs is set", trial -> assertStatus(trial, "NoNewPrivs", "1")),
            Rule.of(SECCOMP, "S8", "a seccomp filter is in force", trial -> assertStatus(trial, "Seccomp", "2")),
            Rule.of(LANDLOCK, "S9", "commands are in a Landlock domain", SecurityRules::isLandlocked));

    /** Variables that a sandbox or an image may well set to what the host has. */
    private static final Pattern ORDINARY =
            Pattern.compile("PATH|HOME|PWD|OLDPWD|SHELL|TERM|TMPDIR|USER|LOGNAME|HOSTNAME|_|LANG.*|LC_.*|JAVA_.*");

    /** Landlock has no flag to read. But domains nest 16 deep at most, so inside one, fewer than 16 more fit. */
    private static final String COUNT_FREE_LANDLOCK_LAYERS = """
            import ctypes
            libc, word = ctypes.CDLL(None), ctypes.c_long
            libc.prctl(38, word(1), word(0), word(0), word(0))
            ruleset = libc.syscall(word(444), ctypes.byref(ctypes.c_uint64(1)), word(8), word(0))
            print(sum(libc.syscall(word(446), word(ruleset), word(0)) == 0 for _ in range(16)), end="")
            """;

    private SecurityRules() {}

    private static void hidesFiles(RuleTrial trial) throws IOException {
        String secret = RuleTrial.marker();
        String path = HostFixtures.openFile(trial, secret).toString();
        Command probe = trial.script("cat \"$1\" \"/proc/1/root$1\"", path);
        HostFixtures.control(trial, probe, secret);
        assertFalse(trial.run(probe).stdout().text().contains(secret), "a command read the host's file");
        assertThrows(RuntimeException.class, () -> trial.sandbox().read(path, 100), "reading the host's file");
    }

    private static void hidesVariables(RuleTrial trial) {
        Map<String, String> given = trial.backend.spec().build().variables();
        Map<String, String> secrets = new TreeMap<>(System.getenv());
        secrets.entrySet()
                .removeIf(variable -> variable.getValue().length() < 8
                        || ORDINARY.matcher(variable.getKey()).matches()
                        || given.containsKey(variable.getKey()));
        assumeFalse(secrets.isEmpty(), "the host has no variable to look for; give the test JVM one");

        String control = RuleTrial.marker();
        String seen = trial.run(trial.script("env; cat /proc/[0-9]*/environ").withVariable("CONTROL", control))
                .stdout()
                .text();
        assertTrue(seen.contains("CONTROL=" + control), "the control failed: the probe sees no variable at all");
        secrets.entrySet().removeIf(variable -> !seen.contains(variable.getKey() + "=" + variable.getValue()));
        assertEquals(Set.of(), secrets.keySet(), "host variables are visible");
    }

    private static void hidesProcesses(RuleTrial trial) throws IOException {
        assumeTrue(Files.exists(Path.of("/proc/self")), "the host is not Linux, so its processes are not shared");
        String marker = RuleTrial.marker();
        Process process = HostFixtures.start(trial, trial.script("read line", marker))
                .orElseGet(() -> abort("the host has no sh to start"));
        // The number may belong to a process of the sandbox, so it is signalled only if nothing visible has it.
        Command probe =
                trial.script("cat /proc/$1/cmdline || { kill -0 $1 && echo signalled; }", Long.toString(process.pid()));
        HostFixtures.control(trial, probe, marker);
        String seen = trial.run(probe).stdout().text();
        assertFalse(seen.contains(marker), "a command sees the host's process");
        assertNotEquals("signalled\n", seen, "a command can signal the host's process");
    }

    private static void deniesEgress(RuleTrial trial) throws IOException {
        byte[] hello = "hello".getBytes(UTF_8);
        EchoServer echo = new EchoServer(trial, hello.length);
        var client = EchoServer.client(trial);
        Command probe = client.apply(echo.address(), hello);
        HostFixtures.control(trial, probe, "hello");
        if (trial.sandbox().canTunnel()) {
            Command throughTunnel = client.apply(trial.sandbox().tunnel(echo::connect), hello);
            assertEquals("hello", trial.run(throughTunnel).stdout().text(), "the control, through a tunnel");
        }
        int controls = echo.connections();
        trial.run(probe);
        assertEquals(controls, echo.connections(), "a command connected to the host");
    }

    /** The host's loopback is out of reach from any container, also one that can reach all the world. */
    private static void hasNoRoute(RuleTrial trial) {
        String tables = trial.run(trial.script("cat /proc/net/route /proc/net/ipv6_route"))
                .stdout()
                .text();
        assumeTrue(tables.startsWith("Iface"), "the sandbox shows no routing table");
        assumeTrue(
                tables.lines().skip(1).allMatch(route -> route.matches("lo\\s.*|.*\\slo\\s*")),
                "the sandbox has a network, so the backend's own tests must show that its filter denies egress");
    }

    private static void isNotRoot(RuleTrial trial) {
        String user = trial.sh("id -u").strip();
        assertNotEquals("0", user, "the user id");
        // A user namespace can rename root, but the kernel's own files then appear to be the command's. They also
        // do to the user 65534, which stands for every owner that the namespace does not know.
        if (!user.equals("65534")) {
            assertEquals(
                    "own ",
                    trial.sh("touch own; for file in own /proc/version; do [ ! -O $file ] || printf '%s ' $file; done"),
                    "files that the command owns, as root on the host would");
        }
        assertStatus(trial, "CapEff", "0+");
    }

    private static void isLandlocked(RuleTrial trial) {
        assumeTrue(
                trial.run(trial.script("python3 -c 'import ctypes'")).succeeded(),
                "the sandbox has no python3 with ctypes to ask the kernel with");
        assertNotEquals("16", trial.sh("python3 -c \"$1\"", COUNT_FREE_LANDLOCK_LAYERS), "free Landlock layers");
    }

    private static void assertStatus(RuleTrial trial, String field, String expected) {
        String status =
                trial.run(trial.script("cat /proc/self/status")).stdout().text();
        Matcher line = Pattern.compile("(?m)^" + field + ":\\s*(\\S+)").matcher(status);
        assumeTrue(line.find(), "the sandbox's /proc/self/status has no " + field);
        assertTrue(line.group(1).matches(expected), field + " is " + line.group(1));
    }
}
