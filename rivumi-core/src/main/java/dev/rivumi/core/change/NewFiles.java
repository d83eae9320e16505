package dev.rivumi.core.change;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.tree.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a change's new file or link aside. */
final class NewFiles {
    private static final Map<PosixFilePermission, PosixFilePermission> EXECUTE_FOR_READ =
            Map.of(OWNER_READ, OWNER_EXECUTE, GROUP_READ, GROUP_EXECUTE, OTHERS_READ, OTHERS_EXECUTE);

    private NewFiles() {}

    /** Keeps the permissions of the file that it will replace, and touches the executable bits only if the run did. */
    static FileVersion write(Entry after, Path file, @Nullable FileVersion original, Path replaced) throws IOException {
        if (after.isLink()) {
            return TargetFolder.ofLink(Files.createSymbolicLink(file, HostPaths.linkTarget(file, after.linkTarget())));
        }
        try (InputStream in = after.content().open();
                OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
            // Before the content, which may be as private as the original.
            if (Files.getFileAttributeView(file, PosixFileAttributeView.class) != null) {
                Path model = original == null || original.isLink() ? file : replaced;
                Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(model, NOFOLLOW_LINKS);
                if (after.executable() != (original != null && original.executable())) {
                    setExecutable(permissions, after.executable());
                }
                Files.setPosixFilePermissions(file, permissions);
            }
            in.transferTo(out);
        }
        return FileVersion.of(after);
    }

    private static void setExecutable(Set<PosixFilePermission> permissions, boolean executable) {
        EXECUTE_FOR_READ.forEach((read, execute) -> {
            if (executable && permissions.contains(read)) {
                permissions.add(execute);
            } else {
                permissions.remove(execute);
            }
        });
    }
}
