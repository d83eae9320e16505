package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.assertFails;
import static dev.rivumi.sandbox.local.LocalSandboxes.chmod;
import static dev.rivumi.sandbox.local.LocalSandboxes.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a sandbox sees of its layers, and what it cannot reach. */
class LayersTest extends LayerFixture {
    @Test
    void theTrialPasses() {
        assertThat(provider.canCopyOnWrite()).isTrue();
    }

    @Test
    void hostileEntriesArriveExactlyAndNeverSetId() {
        String deep = "d/".repeat(2030) + "f";
        LayerEntries entries = LayerEntries.of("é/🙂", "shut/in/f", deep)
                .link("out", "//etc/../etc/")
                .put("tool", 0106755, "")
                .put("secret", 0100000, "hidden")
                .folder("empty", 02700)
                .folder("shut", 0)
                .folder("shut/in", 0555);
        try (Sandbox sandbox = create(entries)) {
            assertThat(sh(
                            sandbox,
                            "stat -c '%n %a %U' empty secret shut tool; readlink out; cat é/🙂; date -ur tool +%F"))
                    .isEqualTo("""
                            empty 700 sandbox
                            secret 0 sandbox
                            shut 0 sandbox
                            tool 755 sandbox
                            //etc/../etc/
                            é/🙂2000-01-01
                            """);
            assertThat(sandbox.read("secret", 100)).asString().isEqualTo("hidden");
            assertThat(sandbox.read("shut/in/f", 100)).asString().isEqualTo("shut/in/f");
            assertThat(sandbox.read(deep, 5000)).asString().isEqualTo(deep);
        }
    }

    @Test
    void whatIsNoTreeIsRefused() throws IOException {
        Path outside = Files.createDirectory(folder.resolve("outside"));
        for (LayerEntries entries : List.of(
                LayerEntries.of("a-b", "a/b/c").link("a", outside.toString()),
                LayerEntries.of("a", "a/b"),
                LayerEntries.of("../up"),
                LayerEntries.of("/absolute"),
                LayerEntries.of("a//b"),
                LayerEntries.of("a\0b"),
                LayerEntries.of("a\uD800"),
                LayerEntries.of("n".repeat(256)),
                LayerEntries.of("d/".repeat(2048) + "f"),
                LayerEntries.of().link("a", "b\0c"),
                LayerEntries.of().put("fifo", 010644, ""))) {
            assertFails(Kind.BAD_PATH, "Cannot lay out", () -> create(entries));
        }
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void aMountInsideALayerHidesItsEntriesAndIsNeverVouchedFor() throws IOException {
        Path tool = chmod(Files.createDirectory(folder.resolve("tool")), "rwxr-xr-x");
        chmod(Files.writeString(tool.resolve("f"), "mounted"), "rw-r--r--");
        SandboxSpec spec = spec(LayerEntries.of("in/kept", "in/tool/f"))
                .layer(LayerEntries.of().link(".m2", "/tmp").layer("owner", Sandbox.HOME))
                .mount(Mount.readOnly(tool, "/workspace/in/tool"))
                .mount(Mount.readOnly(tool, Sandbox.HOME + "/.m2"))
                .build();
        try (Sandbox sandbox = provider.create(spec)) {
            assertThat(sh(sandbox, "cat in/tool/f ~/.m2/f")).isEqualTo("mountedmounted");
            assertThat(sh(sandbox, "chmod +x in/tool/f")).contains("Read-only");
            assertThat(unchanged(sandbox)).containsExactly("in/kept");
            // A folder with a mount in it cannot be rebuilt, and the attempt must lose nothing.
            assertThat(sh(
                            sandbox,
                            "python3 -c 'import os; os.rename(\"in\", \"out\")' 2>/dev/null; cat */kept */tool/f"))
                    .isEqualTo("in/keptmounted");
        }
    }

    @Test
    void aLinkInTheWayOfAMountPointIsRefused() {
        SandboxSpec.Builder spec = spec(LayerEntries.of().link("in", "/oldroot" + folder))
                .mount(Mount.readOnly(Path.of("/usr/share"), "/workspace/in/made"));

        assertFails(Kind.BAD_PATH, "is a link or a file", () -> provider.create(spec.build()));
        assertThat(folder.resolve("made")).doesNotExist();
    }

    @Test
    void aWorkspaceIsAMountOrALayer() {
        SandboxSpec.Builder spec = spec(LayerEntries.of("a")).mount(Mount.readOnly(folder, Sandbox.WORKSPACE));

        assertFails(Kind.UNSUPPORTED, "both a mount and a layer", () -> provider.create(spec.build()));
    }

    @Test
    void neitherTheUpperFolderNorAnotherLayerIsInReach() {
        create(LayerEntries.of("private")).close();
        SandboxSpec spec = SandboxSpec.builder()
                .layer(LayerEntries.of("own").layer("another", Sandbox.WORKSPACE))
                .mount(Mount.readOnly(folder, "/mnt"))
                .build();
        try (Sandbox sandbox = provider.create(spec)) {
            assertThat(sh(sandbox, "find /mnt /dev/shm /workspace -type f 2>/dev/null; ls /proc/$$/fd"))
                    .isEqualTo("/workspace/own\n0\n1\n2\n");
            assertThat(sh(sandbox, "ls /proc/1/fd/9/ /proc/1/fd/10/ 2>&1 | grep -c denied"))
                    .isEqualTo("2\n");
            assertThat(sh(sandbox, "grep ' /workspace ' /proc/mounts"))
                    .contains("overlay", "nosuid,nodev")
                    .doesNotContain(folder.toString());
            assertThat(sh(sandbox, "unshare --user true")).contains("failed");
            try (Sandbox plain = provider.create(SandboxSpec.builder().build())) {
                assertThat(sandbox.protections()).isEqualTo(plain.protections());
            }
        }
    }

    @Test
    void onlyChangesCountTowardsTheDiskLimit() {
        LayerEntries large = LayerEntries.of().file("large", "x".repeat(3 << 20));
        SandboxSpec spec = spec(large)
                .layer(large.layer("owner", Sandbox.HOME))
                .diskBytes(2 << 20)
                .build();
        try (Sandbox sandbox = provider.create(spec)) {
            String fill = "; wc -c < large; head -c 1500000 /dev/zero > a; echo $?; head -c 1500000 /dev/zero > b";
            for (String place : List.of("cd /workspace", "cd ~")) {
                assertThat(sh(sandbox, place + fill)).startsWith("3145728\n0\n").contains("No space left");
            }
        }
    }

    @Test
    void aFloodOfEmptyFilesIsStopped() {
        try (Sandbox sandbox =
                provider.create(spec(LayerEntries.of("a")).diskBytes(1 << 20).build())) {
            assertThat(sh(sandbox, "seq 300000 | xargs touch")).contains("over 100000 files");
        }
    }

    @Test
    void aFolderThatTakesAnothersPlaceIsNeverVouchedFor() {
        try (Sandbox sandbox = create(LayerEntries.of("a/in/deep/f", "b/in/deep/f", "c/f", "d/f", "kept/f"))) {
            assertThat(sh(sandbox, "mv a t; mv b a; mv t b; touch a/in/new; rm -r c; mv d c; cat a/in/deep/f c/f"))
                    .isEqualTo("b/in/deep/fd/f");

            assertThat(unchanged(sandbox)).containsExactly("kept");
        }
    }

    @Test
    void everyKindOfChangeIsFound() {
        LayerEntries entries = LayerEntries.of(
                "attribute/f", "kept/in/f", "mapped", "read", "recreated/f", "some/kept", "some/timed", "x/f", "y/f");
        try (Sandbox sandbox = create(entries)) {
            assertThat(unchanged(sandbox)).hasSize(8);
            assertThat(sh(sandbox, """
                    cat read kept/in/f > /dev/null; touch some/timed; chmod 0 some
                    rm -r recreated; mkdir recreated; printf recreated/f > recreated/f
                    python3 - <<'END'
                    import contextlib, ctypes, mmap, os
                    with open("mapped", "r+b") as file:
                        mmap.mmap(file.fileno(), 0)[0:1] = b"M"
                    assert ctypes.CDLL(None).syscall({"x86_64": 316, "aarch64": 276}[os.uname().machine],
                                                     -100, b"x", -100, b"y", 2) == 0
                    for name, value in ("opaque", b"y"), ("redirect", b"/kept"):
                        with contextlib.suppress(OSError):
                            os.setxattr("attribute", "user.overlay." + name, value)
                    os.chmod("attribute", 0o755)
                    END
                    cat x/f y/f attribute/*
                    """)).isEqualTo("y/fx/fattribute/f");

            assertThat(unchanged(sandbox)).containsExactly("attribute/f", "kept", "read", "some/kept");
        }
    }
}
