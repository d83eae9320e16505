package dev.rivumi.runtime.archive;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Writes an archive into a sandbox, holding one small file at a time. */
record Unpacking(Archive archive, Sandbox sandbox, Predicate<Entry> wanted) {
    private static final int USUAL_FOLDER_MODE = 0755;
    private static final int OWNER_SEARCHES = 0100;

    void run() {
        sandbox.write(() -> chosen().filter(stored -> !stored.entry().isFolder())
                .map(this::file)
                .iterator());
        Programs.Batch mkdir = new Programs.Batch(sandbox, "mkdir", "-p");
        chosen().forEach(stored -> {
            if (stored.entry().isLarge()) {
                stream(stored);
            } else if (stored.entry().kind() == Entry.Kind.BARE_FOLDER) {
                mkdir.add(stored.entry().path());
            }
        });
        mkdir.flush();
        setFolderModes();
    }

    private Stream<Archive.Stored> chosen() {
        return archive.stored().filter(stored -> wanted.test(stored.entry()));
    }

    /** A large file starts empty, which makes its folders and replaces any link that is in its place. */
    private SandboxFile file(Archive.Stored stored) {
        Entry entry = stored.entry();
        if (entry.kind() == Entry.Kind.LINK) {
            return SandboxFile.link(entry.path(), entry.linkTarget());
        }
        if (entry.isLarge()) {
            return SandboxFile.of(entry.path(), "");
        }
        byte[] content = new byte[(int) entry.size()];
        try {
            new DataInputStream(archive.content(stored)).readFully(content);
        } catch (IOException e) {
            throw Archive.unreadable(e);
        }
        return SandboxFile.of(entry.path(), ByteBuffer.wrap(content)).withMode(entry.mode());
    }

    private void stream(Archive.Stored stored) {
        Entry entry = stored.entry();
        String script = "cat >\"$1\" && [ $(wc -c <\"$1\") -eq " + entry.size() + " ] && chmod "
                + Integer.toOctalString(entry.mode()) + " \"$1\"";
        Command command = Command.of("sh", "-c", script, "sh", entry.path()).withStdin(archive.content(stored));
        Programs.require(sandbox.run(command), "write " + Texts.quote(entry.path()));
    }

    /** Folders stay searchable by their owner, so the order does not matter. */
    private void setFolderModes() {
        Map<Integer, Programs.Batch> byMode = new HashMap<>();
        chosen().map(Archive.Stored::entry)
                .filter(entry -> entry.isFolder() && entry.mode() != USUAL_FOLDER_MODE)
                .forEach(folder -> byMode.computeIfAbsent(
                                folder.mode() | OWNER_SEARCHES,
                                mode -> new Programs.Batch(sandbox, "chmod", Integer.toOctalString(mode)))
                        .add(folder.path()));
        byMode.values().forEach(Programs.Batch::flush);
    }
}
