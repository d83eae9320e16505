package dev.rivumi.runtime.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.gateway.Route;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.presets.SetupPreset;
import dev.rivumi.runtime.sandboxes.SandboxSpecs;
import dev.rivumi.sandbox.Mount;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** A digest of all that decides what a set-up leaves. */
public final class SetupKey {
    private static final int MAX_MOUNTED_ENTRIES = 2_000_000;

    private final MessageDigest sha256 = Digest.sha256();

    private SetupKey() {}

    /** Looks at every file of the environment's mounts, and reads none. */
    public static String of(Tree inputs, Environment environment, String backend, Optional<String> imageDigest)
            throws IOException {
        SetupKey key = new SetupKey();
        List<List<String>> commands = environment.setup().orElseThrow().commands();
        key.add(List.of(
                inputs.digest().toString(),
                backend,
                imageDigest.orElse(""),
                environment.name(),
                Integer.toString(commands.size())));
        commands.forEach(key::add);
        SetupPreset.filesFor(commands, environment.egress()).forEach(script -> key.sha256.update(script.content()));
        key.add(SandboxSpecs.contents(environment.sandbox()));
        key.add(environment.egress().hosts());
        key.add(environment.egress().routes().stream().map(Route::toString).toList());
        for (Mount mount : environment.sandbox().mounts()) {
            key.addState(mount.source());
        }
        return Digest.finish(key.sha256).toString();
    }

    /** Every part follows its length, so that no two lists give the same bytes. */
    private void add(List<String> texts) {
        sha256.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, texts.size()));
        for (String text : texts) {
            byte[] bytes = text.getBytes(UTF_8);
            sha256.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, bytes.length));
            sha256.update(bytes);
        }
    }

    /** A mount that is not on this machine, as with a remote engine, has no state to add. */
    private void addState(Path mount) throws IOException {
        if (!Files.exists(mount)) {
            return;
        }
        // No program can set a file's ctime, so it tells of an edit that keeps the size and the other time.
        String status = mount.getFileSystem().supportedFileAttributeViews().contains("unix")
                ? "unix:size,mode,ino,lastModifiedTime,ctime"
                : "size,lastModifiedTime";
        Files.walkFileTree(mount.toRealPath(), new SimpleFileVisitor<>() {
            private int entries;

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                if (++entries > MAX_MOUNTED_ENTRIES) {
                    throw new IOException("the mount " + mount + " holds more than 2,000,000 files; mount less");
                }
                add(List.of(
                        file.toString(),
                        new TreeMap<>(Files.readAttributes(file, status, LinkOption.NOFOLLOW_LINKS)).toString()));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path unreadable, IOException failure) {
                add(List.of(unreadable.toString()));
                return FileVisitResult.CONTINUE;
            }
        });
    }
}
