package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.sh;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A folder of a layer can be renamed: by a redirect under root, and otherwise once the guest has rebuilt it. */
class LayerRenamesTest extends LayerFixture {
    private static final String TOO_LONG_TO_REDIRECT = "x".repeat(200) + "/" + "y".repeat(55);

    @Test
    void gitMovesAFolderOfARepositoryThatIsALayer() {
        LayerEntries entries = LayerEntries.of("kept/f", "src/a", "src/in/b")
                .file(".git/HEAD", "ref: refs/heads/main\n")
                .folder(".git/objects", 0755)
                .folder(".git/refs", 0755);
        try (Sandbox sandbox = create(entries)) {
            assertThat(sh(sandbox, "git add . && git commit -qm first && git mv src lib && git status --short"))
                    .isEqualTo("R  src/a -> lib/a\nR  src/in/b -> lib/in/b\n");
            assertThat(unchanged(sandbox)).contains("kept").noneMatch(path -> path.startsWith("lib"));
        }
    }

    @Test
    void aRenamedFolderKeepsEverythingInIt() {
        LayerEntries entries = LayerEntries.of("a/deleted", "a/open", "a/ro/in/f", "a/shut/f", "to/f")
                .link("a/link", "/nowhere")
                .folder("a/empty", 0700)
                .folder("a/ro", 0555)
                .folder("a/ro/in", 0555)
                .folder("a/shut", 0);
        try (Sandbox sandbox = create(entries)) {
            String list = "find . -printf '%p %y %m %l %T@\\n' 2>/dev/null | sort";
            String before = sh(sandbox, "cd a; rm deleted; mkdir new; mkfifo new/fifo; touch id; chmod u+s id;" + list);

            assertThat(rename(sandbox, "os.rename('a/', 'b', dst_dir_fd=os.open('to', os.O_RDONLY))"))
                    .isEmpty();

            assertThat(sh(sandbox, "cd to/b;" + list)).isEqualTo(before).contains("./id f 4644", "./ro/in/f");
            assertThat(sh(sandbox, "ls -A; chmod 700 to/b/shut; cat to/b/shut/f"))
                    .isEqualTo("to\na/shut/f");
        }
    }

    @Test
    void itWorksInTheHomeFolderFromAThreadAndUnderIsolate() {
        SandboxSpec spec = SandboxSpec.builder()
                .layer(LayerEntries.of("a/f").layer("owner", Sandbox.HOME))
                .build();
        try (Sandbox sandbox = provider.create(spec)) {
            assertThat(sh(sandbox, """
                    $RIVUMI_GUEST isolate python3 -c 'import os, threading
                    home = os.environ["HOME"]
                    threading.Thread(target=os.rename, args=(home + "/a", home + "/b")).start()'
                    cat ~/b/f
                    """)).isEqualTo("a/f");
        }
    }

    @Test
    void theKernelStillRefusesWhatItWould() {
        try (Sandbox sandbox =
                create(LayerEntries.of("a/f", "full/f", "other/f", "ro/in/f").folder("ro", 0555))) {
            assertThat(rename(sandbox, "os.rename('a', 'full')")).contains("Directory not empty");
            assertThat(rename(sandbox, "os.rename('other', '/tmp/other')")).contains("cross-device");
            assertThat(rename(sandbox, "os.rename('ro/in', 'out')")).contains("Permission denied");
            assertThat(rename(sandbox, "os.rename('missing', 'b')")).contains("No such file");

            assertThat(sh(sandbox, "find . -type f | sort")).isEqualTo("./a/f\n./full/f\n./other/f\n./ro/in/f\n");
            assertThat(unchanged(sandbox)).contains("full", "other");
        }
    }

    @Test
    void aFolderTooLargeToRebuildStaysWhereItIsAndTakesNone() {
        String mebibyte = "x".repeat(1 << 20);
        LayerEntries entries = LayerEntries.of(TOO_LONG_TO_REDIRECT + "/f")
                .file("fits/a", mebibyte)
                .file("fits/b", mebibyte)
                .file("large/a", mebibyte)
                .file("large/b", mebibyte + "x");
        try (Sandbox sandbox = provider.create(spec(entries).diskBytes(2 << 20).build())) {
            assertThat(sh(sandbox, "mv large moved")).contains("No space left");
            assertThat(sh(sandbox, "chmod +x fits/a; mv fits moved; ls large moved"))
                    .isEqualTo("large:\na\nb\n\nmoved:\na\nb\n");
        }
    }

    @Test
    void aFolderMovesHoweverLongItsPathIs() {
        for (String path : List.of(TOO_LONG_TO_REDIRECT, TOO_LONG_TO_REDIRECT.substring(1))) {
            try (Sandbox sandbox = create(LayerEntries.of().file(path + "/f", "moved"))) {
                assertThat(rename(sandbox, "os.rename('" + path + "', 'short')") + sh(sandbox, "cat short/f"))
                        .isEqualTo("moved");
            }
        }
    }

    @Test
    void onlyRootMovesAFolderThatIsLargerThanTheDisk() {
        LayerEntries entries = LayerEntries.of().file("large/a", "x".repeat(2 << 20));
        try (Sandbox sandbox = provider.create(spec(entries).diskBytes(1 << 20).build())) {
            assertThat(sh(sandbox, "mv large moved 2>/dev/null; ls"))
                    .isEqualTo(LocalSandboxes.ROOT ? "moved\n" : "large\n");
        }
    }

    private static String rename(Sandbox sandbox, String call) {
        return sandbox.run(Command.of("python3", "-c", "import os; " + call))
                .stderr()
                .text();
    }
}
