package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** P: what a provider declares and creates. */
final class ProviderRules {
    static final List<Rule> ALL = List.of(
            new Rule("P1", "the probe is usable and declares the expected protections", ProviderRules::probes),
            new Rule("P2", "a sandbox has the chosen id and the declared protections", ProviderRules::identifies),
            new Rule("P3", "an id in use is refused, and its sandbox is unharmed", ProviderRules::refusesAnIdInUse),
            new Rule("P4", "sandboxes created at once share no file or fate", ProviderRules::keepsSandboxesApart),
            new Rule("P5", "a read-only mount is read-only, or is refused", ProviderRules::mounts));

    private ProviderRules() {}

    private static void probes(RuleTrial trial) {
        assertFalse(trial.backend.provider().name().isBlank(), "the backend has no name");
        Probe probe = trial.backend.probe();
        Set<Protection> missing = new TreeSet<>(trial.backend.suite.expectedProtections());
        missing.removeAll(probe.protections());
        assertEquals(Set.of(), missing, "expected protections are missing from a backend that is " + probe);
    }

    private static void identifies(RuleTrial trial) {
        String longest = "9" + "-".repeat(10) + "z" + RuleTrial.marker();
        Set<Protection> declared = trial.backend.probe().protections();
        Sandbox sandbox = trial.create(spec -> spec.id(longest).require(declared.toArray(Protection[]::new)));
        assertEquals(longest, sandbox.id());
        assertEquals(declared, sandbox.protections());
    }

    private static void refusesAnIdInUse(RuleTrial trial) {
        trial.write(SandboxFile.of(trial.path("mine"), "kept"));
        SandboxSpec same = trial.backend.spec().id(trial.sandbox().id()).build();
        assertFails(Kind.FAILED, "reusing an id", () -> trial.backend.provider().create(same));
        assertEquals("kept", trial.text("mine"));
    }

    private static void keepsSandboxesApart(RuleTrial trial) {
        List<String> folders = List.of(Sandbox.WORKSPACE, Sandbox.HOME, Sandbox.SECRETS, "/tmp");
        List<BackgroundCall<Sandbox>> creations = Stream.generate(
                        () -> BackgroundCall.start("create", () -> trial.create()))
                .limit(3)
                .toList();
        List<Sandbox> sandboxes = creations.stream()
                .map(creation -> creation.await(trial.maxWait().multipliedBy(4)))
                .toList();
        for (Sandbox sandbox : sandboxes) {
            sandbox.write(folders.stream()
                    .map(folder -> SandboxFile.of(folder + "/mark", sandbox.id()))
                    .toList());
        }
        for (Sandbox sandbox : sandboxes) {
            for (String folder : folders) {
                assertEquals(sandbox.id(), new String(sandbox.read(folder + "/mark", 100), UTF_8), "in " + folder);
            }
            trial.destroy(sandbox);
        }
    }

    private static void mounts(RuleTrial trial) throws IOException {
        Path file = HostFixtures.openFile(trial, "given");
        Mount mount = Mount.readOnly(Objects.requireNonNull(file.getParent()), "/opt/conformance");
        if (!trial.backend.provider().canMount()) {
            assertFails(Kind.UNSUPPORTED, "asking for a mount", () -> trial.create(spec -> spec.mount(mount)));
            abort("the backend cannot mount, and refuses a spec with a mount");
        }
        CommandResult result = trial.create(spec -> spec.mount(mount))
                .run(trial.script("cat \"$1\"; echo changed > \"$1\"", "/opt/conformance/file"));
        assertEquals("given", result.stdout().text());
        assertEquals("given", Files.readString(file), "a command changed the host's file");
    }
}
