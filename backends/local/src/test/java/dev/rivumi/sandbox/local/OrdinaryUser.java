package dev.rivumi.sandbox.local;

import static dev.rivumi.sandbox.local.LocalSandboxes.chmod;
import static dev.rivumi.sandbox.local.LocalSandboxes.onHost;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Lets a test that runs as root start a JVM that does not. */
final class OrdinaryUser {
    static final int ID = 61001;
    static final List<String> BECOME = List.of("setpriv", "--reuid=" + ID, "--regid=" + ID, "--clear-groups");

    private OrdinaryUser() {}

    /** Copies the jar or folder of each type to where the user can read it, and returns the class path. */
    static String classPath(Path folder, Class<?>... types) throws IOException, URISyntaxException {
        Path classes = Files.createDirectory(chmod(folder, "rwxr-xr-x").resolve("classes"));
        List<String> copies = new ArrayList<>();
        for (Class<?> type : types) {
            Path source = Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
            String copy = classes.resolve(type.getSimpleName() + ".jar").toString();
            assertThat(onHost("cp -r " + source + " " + copy + "; chmod -R a+rX " + classes))
                    .isEmpty();
            copies.add(copy);
        }
        return String.join(":", copies);
    }

    static Path give(Path folder) throws IOException {
        assertThat(onHost("mkdir -p " + folder + "; chown " + ID + ":" + ID + " " + folder))
                .isEmpty();
        return folder;
    }
}
