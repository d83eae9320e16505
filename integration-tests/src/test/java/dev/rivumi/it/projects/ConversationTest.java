package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Route;
import dev.rivumi.it.ForwardingProvider;
import dev.rivumi.it.durability.Hosts;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.Setup;
import dev.rivumi.runtime.Snapshot;
import dev.rivumi.runtime.sandboxes.SandboxView;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sandboxes with a key, on the real local backend. */
class ConversationTest extends ProjectFixture {
    private static final SandboxOptions CHAT = SandboxOptions.defaults().withKey("chat-1");
    private static final String DESCRIBE = """
            find . ~/own -mindepth 1 ! -type p ! -type s -printf '%p %y %m %l\\n' | sort
            find . ~/own -type f -readable -exec cksum {} + | sort
            """;

    @Test
    @Tag("postgres")
    void aPackageAndAFileAreThereOnAnotherHost() throws Exception {
        publishWheel("simple", "greeting", 1);
        Environment environment = Environment.builder()
                .egress(routeTo(Route.pip("company", repository.url("simple"))))
                .build();
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(Hosts.newPostgresSchema());
            Rivumi.Builder host = Rivumi.builder().environment(environment).dataSource(pool);

            try (Rivumi replaced = host.build()) {
                output(replaced.openSandbox(CHAT), "python3 -m pip install greeting; echo noted >notes.txt");
            }

            try (Rivumi another = host.build()) {
                assertThat(output(
                                another.openSandbox(CHAT),
                                "cat notes.txt; python3 -c 'import greeting; print(greeting.TEXT)'"))
                        .isEqualTo("noted\nhello from the wheel\n");
            }
        }
    }

    /** With the smaller disk the files come back as layers. */
    @ParameterizedTest
    @ValueSource(longs = {4 << 20, 1 << 30})
    void modesLinksAndFoldersSurviveButNoSecretOrToolSetting(long disk) {
        try (Rivumi rivumi =
                start(reaching().sandbox(SandboxSpec.builder().diskBytes(disk).build()))) {
            ManagedSandbox sandbox = rivumi.openSandbox(CHAT);
            output(sandbox, """
                    mkdir -p src/deep empty/nested private readonly ~/own; head -c 3000000 /dev/urandom >src/large
                    echo b >'-odd "name" é\\'; echo c >"$(printf 'two\\nlines')"; : >readonly/nothing; echo d >~/own/d
                    ln -s deep/a src/link; ln -s /etc outside; mkfifo pipe; echo e >shut
                    python3 -c 'import socket; socket.socket(socket.AF_UNIX).bind("socket")'
                    chmod 755 src/large; chmod 700 private; chmod 555 readonly; chmod 0 shut
                    echo secret >/run/rivumi/key; echo stale >~/.m2/settings.xml; rm -r ~/.config; ln -s /tmp ~/.config
                    """);
            String before = output(sandbox, DESCRIBE);

            sandbox.suspend();
            rivumi.openSandbox(CHAT).suspend();

            ManagedSandbox resumed = rivumi.openSandbox(CHAT);
            assertThat(output(resumed, DESCRIBE)).isEqualTo(before);
            assertThat(output(resumed, "ls /run/rivumi; chmod 600 shut; cat shut; head -c 1 ~/.m2/settings.xml"))
                    .isEqualTo("e\n<");
        }
    }

    @Test
    void aSecondSaveCopiesOnlyWhatChangedEvenThroughMmapAndKillsNothing() {
        List<String> copied = new CopyOnWriteArrayList<>();
        try (SandboxProvider provider = noting(copied);
                Rivumi rivumi = Rivumi.builder().backend(provider).build()) {
            ManagedSandbox sandbox = rivumi.openSandbox(CHAT);
            output(sandbox, "head -c 300000 /dev/urandom >'same é'; : >~/empty; echo old >mapped");
            RunningCommand server = sandbox.start(Command.of("sleep", "600"));
            sandbox.save();

            for (String text : List.of("new", "end")) {
                copied.clear();
                output(sandbox, """
                        cp -p mapped /tmp/times
                        python3 -c 'import mmap; f = open("mapped", "r+b"); mmap.mmap(f.fileno(), 0)[:3] = b"%s"'
                        touch -r /tmp/times mapped
                        """.formatted(text));
                sandbox.save();

                assertThat(copied).containsExactly("/workspace/mapped");
                assertThat(server.result().isDone()).isEqualTo(sandbox.resumed());
                sandbox.suspend();
                sandbox = rivumi.openSandbox(CHAT);
                assertThat(output(sandbox, "cat mapped")).isEqualTo(text + "\n");
            }
        }
    }

    @Test
    void filesThatComeGoAndGrowDoNotBreakASave() {
        try (Rivumi rivumi = start(Environment.builder())) {
            ManagedSandbox sandbox = rivumi.openSandbox(CHAT);
            sandbox.start(Command.of(sh("while :; do echo line >>log; : >a$((n += 1)); rm a$n; done")));
            output(sandbox, "until [ -s log ]; do sleep 0.01; done");

            for (int i = 0; i < 10; i++) {
                sandbox.save();
            }
            sandbox.suspend();

            assertThat(output(rivumi.openSandbox(CHAT), "uniq log")).isEqualTo("line\n");
        }
    }

    @Test
    void filesThatCouldNotComeBackAreNotSaved() {
        SandboxSpec small = SandboxSpec.builder().diskBytes(4 << 20).build();
        try (SandboxProvider withoutLayers = new ForwardingProvider(SandboxProviders.load("local")) {
                    @Override
                    public boolean canCopyOnWrite() {
                        return false;
                    }
                };
                Rivumi rivumi = Rivumi.builder()
                        .backend(withoutLayers)
                        .environment(Environment.builder().sandbox(small).build())
                        .build();
                ManagedSandbox sandbox = rivumi.openSandbox(CHAT)) {
            output(sandbox, "head -c 3000000 /dev/zero >one; ln one two");

            assertThatThrownBy(sandbox::save).hasMessageContainingAll("not saved", "would not fit");

            output(sandbox, "rm two");
        }
    }

    @Test
    void theSetUpRunsOnceForEachOwnerAndNotOverSavedFiles() {
        Setup setup = Setup.of(sh("cat /proc/sys/kernel/random/uuid | tee made >~/made"));
        try (Rivumi rivumi = start(Environment.builder().setup(setup))) {
            String made = output(rivumi.openSandbox(), "cmp made ~/made; cat made");
            ManagedSandbox keyed = rivumi.openSandbox(CHAT);

            assertThat(output(keyed, "cat made; rm made")).isEqualTo(made);
            assertThat(output(rivumi.openSandbox(CHAT.withOwner("other")), "cat made"))
                    .isNotEqualTo(made);
            keyed.suspend();
            assertThat(output(rivumi.openSandbox(CHAT), "ls; cat ~/made")).isEqualTo(made);
        }
    }

    @Test
    void aSetUpThatFailsIsReportedAndOneThatNeedsAProjectIsRefusedOrLeftOut() {
        Setup failing = Setup.of(sh("echo no luck >&2; exit 3"));
        try (Rivumi plain = start(Environment.builder().setup(failing));
                Rivumi forProjects = start(Environment.builder().setup(failing.withInputs("pom.xml")))) {
            assertThatThrownBy(() -> plain.openSandbox(CHAT))
                    .isInstanceOf(SandboxException.class)
                    .hasMessageContainingAll("code 3", "no luck");
            assertThatThrownBy(() -> forProjects.openSandbox(CHAT)).hasMessageContaining("has no project");
            assertThat(output(forProjects.openSandbox(), "ls")).isEmpty();
        }
    }

    @Test
    void aSnapshotWithHomeCrossesAStreamAndLeavesEachSandboxItsOwnToolSettings() throws IOException {
        try (Rivumi rivumi = start(reaching())) {
            Sandbox source = rivumi.openSandbox();
            output(
                    source,
                    "mkdir -p ~/own/empty; echo a >~/own/a; ln -s ~/own/a link; echo SOURCES >~/.m2/settings.xml");
            ByteArrayOutputStream stream = new ByteArrayOutputStream();
            try (Snapshot snapshot = Snapshot.withHome(source)) {
                snapshot.writeTo(stream);
            }
            Sandbox target = rivumi.openSandbox();
            String settings = output(target, "touch ~/stray stray; cat ~/.m2/settings.xml");

            try (Snapshot snapshot = Snapshot.readFrom(new ByteArrayInputStream(stream.toByteArray()))) {
                snapshot.restore(target);
            }

            assertThat(stream.toString(StandardCharsets.ISO_8859_1)).doesNotContain("SOURCES");
            assertThat(output(target, DESCRIBE)).isEqualTo(output(source, DESCRIBE));
            assertThat(output(target, "ls ~; cat ~/.m2/settings.xml")).isEqualTo("own\n" + settings);
        }
    }

    private Environment.Builder reaching() {
        Egress egress = routeTo(Route.maven("company", repository.url("maven")));
        return Environment.builder().egress(egress);
    }

    private static Rivumi start(Environment.Builder environment) {
        return Rivumi.builder().environment(environment.build()).build();
    }

    /** Returns the local backend, noting each file that is copied out of it. */
    private static SandboxProvider noting(List<String> copied) {
        return new ForwardingProvider(SandboxProviders.load("local")) {
            @Override
            public Sandbox create(SandboxSpec spec) {
                return new SandboxView(super.create(spec)) {
                    @Override
                    public void stream(Collection<String> paths, long maxBytesEach, ContentConsumer consumer) {
                        copied.addAll(paths);
                        super.stream(paths, maxBytesEach, consumer);
                    }
                };
            }
        };
    }
}
