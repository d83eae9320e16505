package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.git.ignore.RulesAbove;
import dev.rivumi.git.repository.GitEnvironment;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.git.repository.SmallFiles;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ObjectId;

/** Reads ignore files. Git passes over one that it cannot read; that is refused here, since it may list secrets. */
final class IgnoreFiles {
    private IgnoreFiles() {}

    /** Reads {@code core.excludesFile}, or else the user's own. */
    static byte[] ofUser(Config config, GitEnvironment environment, Path root) throws IOException {
        String configured = config.getString("core", null, "excludesFile");
        if (configured != null) {
            return read(environment.locate(root, configured));
        }
        // A service often runs with another user's HOME, which it cannot look into.
        Path standard = environment.userFile("ignore");
        return Files.exists(standard) ? read(standard) : new byte[0];
    }

    static byte[] ofFolder(Path folder) throws IOException {
        Path file = folder.resolve(IgnoreRules.FILE_NAME);
        if (Files.isSymbolicLink(file)) {
            throw refusal(file, "is a link, which git does not follow. Put a copy in its place");
        }
        return read(file, NOFOLLOW_LINKS);
    }

    /** Reads one byte more than can travel at most, which is enough for the file to be refused. */
    static byte[] ofCommit(GitRepository repository, ObjectId commit, String folder) throws IOException {

        try (InputStream file = repository.openCommitted(commit, Entry.pathIn(folder, IgnoreRules.FILE_NAME))) {
            return file.readNBytes(RulesAbove.MAX_BYTES + 1);
        }
    }

    static byte[] read(Path file, LinkOption... options) throws IOException {
        byte[] bytes;
        try {
            bytes = SmallFiles.read(file, options);
        } catch (AccessDeniedException e) {
            throw refusal(file, "is not readable by this user. Fix its permissions");
        }
        String text = new String(bytes, ISO_8859_1);
        if (text.indexOf(0) >= 0) {
            throw refusal(file, "is wholly or partly in UTF-16 or UTF-32, which git cannot read. Save it as UTF-8");
        } else if (text.indexOf('\n') < 0 && text.strip().indexOf('\r') >= 0) {
            throw refusal(file, "ends its lines with CR alone, which git cannot read. Save it with LF or CRLF");
        }
        return bytes;
    }

    private static RequestRefusedException refusal(Path file, String problem) {
        return LoadRefusals.of("The ignore file " + Texts.quote(file.toString()) + " " + problem + ".");
    }
}
