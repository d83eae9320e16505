package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.assertFails;
import static dev.rivumi.sandbox.local.LocalSandboxes.chmod;
import static dev.rivumi.sandbox.local.LocalSandboxes.onHost;
import static dev.rivumi.sandbox.local.LocalSandboxes.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The temporary folder is private to its owner, so under root each of these has to get past that. */
class MountsTest {
    private static final SandboxProvider provider = LocalSandboxes.provider();

    /** Prints each attack on .git that works. */
    private static final String ATTACK_GIT = """
            exec 2>/dev/null
            echo x >>.git/config && echo wrote
            mv .git moved && echo renamed && mv moved .git
            rm -rf .git && echo removed
            """;

    @TempDir
    Path folder;

    @AfterAll
    static void close() {
        provider.close();
    }

    @Test
    void foldersAndFilesAreSeenReadOnlyAndNothingBesideThem() throws IOException {
        Path tool = chmod(Files.createDirectory(folder.resolve("a tool")), "rwxr-xr-x");
        chmod(Files.writeString(tool.resolve("run"), "#!/bin/sh\necho ran\n"), "rwxr-xr-x");
        Path secret = chmod(Files.writeString(folder.resolve("private"), "given\n"), "rw-------");
        Files.writeString(folder.resolve("beside"), "not given");
        Path link = Files.createSymbolicLink(folder.resolve("link"), tool);

        try (Sandbox sandbox = open(Mount.readOnly(link), Mount.readOnly(secret, "/workspace/given"))) {
            assertThat(sh(sandbox, link + "/run; cat given; ls " + folder)).isEqualTo("ran\ngiven\nlink\n");
            assertThat(sh(sandbox, "touch " + link + "/new given").lines()).hasSize(2);
        }
        assertThat(tool.resolve("new")).doesNotExist();
    }

    @Test
    void aReadOnlyWorkspaceIsARepositoryThatNothingCanChange() throws IOException {
        assertThat(onHost("cd " + folder + " && git init -q && echo text >file"))
                .isEmpty();

        try (Sandbox sandbox = open(Mount.readOnly(folder, Sandbox.WORKSPACE))) {
            assertThat(sh(sandbox, "git status --short")).isEqualTo("?? file\n");
            assertThat(sh(sandbox, "echo more >>file")).contains("Read-only");
            assertFails(Kind.BAD_PATH, "read-only", () -> sandbox.write(List.of(SandboxFile.of("new", ""))));
        }
        assertThat(folder.resolve("file")).hasContent("text");
    }

    @Test
    void inAWritableWorkspaceFilesAreTheOwnersAndGitStaysAsItIs() throws IOException {
        assertThat(onHost("cd " + folder + " && git init -q && echo old >file")).isEmpty();
        if (LocalSandboxes.ROOT) {
            assertThat(onHost("chown -R 1234:4321 " + folder)).isEmpty();
        }
        String config = Files.readString(folder.resolve(".git/config"));

        try (Sandbox sandbox = open(Mount.writableWorkspace(folder))) {
            assertThat(sandbox.protections()).doesNotContain(Protection.DISK_LIMIT);
            assertThat(sh(sandbox, ATTACK_GIT)).isEmpty();
            assertFails(Kind.BAD_PATH, "read-only", () -> sandbox.write(List.of(SandboxFile.of(".git/config", ""))));
            assertThat(sh(sandbox, "echo new >file; mkdir d; touch d/made; git status --short"))
                    .isEqualTo("?? d/\n?? file\n");
        }

        assertThat(folder.resolve(".git/config")).hasContent(config);
        assertThat(folder.resolve("file")).hasContent("new");
        assertThat(Files.readAttributes(folder.resolve("d/made"), "unix:uid,gid"))
                .isEqualTo(Files.readAttributes(folder, "unix:uid,gid"));
        assertThat(onHost("cd " + folder + "\n" + ATTACK_GIT)).isEqualTo("wrote\nrenamed\nremoved\n");
    }

    @Test
    void aGitFileStaysAsItIs() throws IOException {
        Files.writeString(folder.resolve(".git"), "gitdir: /elsewhere");

        try (Sandbox sandbox = open(Mount.writableWorkspace(folder))) {
            assertThat(sh(sandbox, ATTACK_GIT + "echo x >.git && echo replaced"))
                    .isEmpty();
        }
        assertThat(folder.resolve(".git")).hasContent("gitdir: /elsewhere");
    }

    @Test
    void whereThereIsNoGitNoneCanBePlantedUntilTheLastSandboxHasGone() {
        Sandbox first = open(Mount.writableWorkspace(folder));
        try (Sandbox second = open(Mount.writableWorkspace(folder))) {
            first.close();

            assertThat(sh(second, ATTACK_GIT + "git init -q && echo planted")).isEmpty();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void noSetIdProgramCanBeLeftOnTheHost() throws IOException {
        String probe = "touch a; chmod u+s a; /usr/bin/python3 -c \"import os; os.open('b', os.O_CREAT, 0o2755)\";"
                + " chmod 755 a; touch c; chmod 4755 c; find . -type f -perm /6000 | sort";

        try (Sandbox sandbox = open(Mount.writableWorkspace(folder))) {
            assertThat(sandbox.run(LocalSandboxes.script(probe)).stdout().text())
                    .isEmpty();
        }
        assertThat(onHost("cd " + folder + "; " + probe)).isEqualTo("./b\n./c\n");
    }

    @Test
    void aMountThatCannotBeKeptSafeIsRefused() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));
        assertRefused("does not exist", Mount.readOnly(folder.resolve("absent")));
        assertRefused("for itself", Mount.readOnly(folder, "/proc/sys"));
        assertRefused("for itself", Mount.readOnly(folder, "/run"));
        assertRefused("for itself", Mount.readOnly(folder, "/home"));
        assertRefused("must be a folder", Mount.writableWorkspace(file));
        assertRefused("host's folder", Mount.writableWorkspace(folder), Mount.readOnly(file, "/workspace/inner"));
        try (SandboxProvider inside =
                LocalSandboxes.provider(Map.of("state", folder.resolve("state").toString()))) {
            SandboxSpec spec =
                    SandboxSpec.builder().mount(Mount.writableWorkspace(folder)).build();
            assertFails(Kind.UNSUPPORTED, "starts sandboxes", () -> inside.create(spec));
        }
        Files.createSymbolicLink(folder.resolve(".git"), file);
        assertRefused("is a link", Mount.writableWorkspace(folder));
    }

    @Test
    void underRootAFolderThatCannotBeLentIsRefusedClearly() throws IOException {
        assumeTrue(LocalSandboxes.ROOT, "only root lends folders");
        // /proc has no id-mapped mounts, and this folder of it is private.
        assertRefused(
                "the sandbox's user cannot read it",
                Mount.readOnly(Path.of("/proc/" + ProcessHandle.current().pid() + "/fd"), "/opt/private"));
    }

    private static void assertRefused(String why, Mount... mounts) {
        assertFails(Kind.UNSUPPORTED, why, () -> open(mounts));
    }

    private static Sandbox open(Mount... mounts) {
        SandboxSpec.Builder spec = SandboxSpec.builder();
        List.of(mounts).forEach(spec::mount);
        return provider.create(spec.build());
    }
}
