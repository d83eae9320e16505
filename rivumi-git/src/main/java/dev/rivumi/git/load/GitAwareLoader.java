package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.internal.HostNames;
import dev.rivumi.core.internal.RepositoryLoader;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Loads the files that {@code git add --all} would, with submodules' files in place. It follows no link. */
public final class GitAwareLoader implements RepositoryLoader {
    @Override
    public Loaded load(Source source, RequestPolicy policy) {
        List<SourceFile> files = load(source.location(), source.ignored(), policy);
        return new Loaded(Tree.of(files.stream().map(SourceFile::entry).toList()), Tree.EMPTY, List.of());
    }

    private List<SourceFile> load(Path folder, List<String> ignored, RequestPolicy policy) {
        if (!Files.isDirectory(folder)) {
            throw refusal(Texts.quote(folder.toString()) + " is not a folder. Give the project's folder.");
        }
        try {
            List<SourceFile> files = new ArrayList<>();
            for (FolderScan.Found found : FolderScan.scan(folder.toRealPath(), ignored, policy)) {
                files.add(found.attributes().isSymbolicLink() ? readLink(found) : readFile(found));
            }
            return files;
        } catch (IOException e) {
            throw unreadable(e);
        } catch (DirectoryIteratorException e) {
            throw unreadable(Objects.requireNonNullElse(e.getCause(), e));
        } catch (IgnoreRules.TooComplexException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    private static SourceFile readLink(FolderScan.Found found) throws IOException {
        byte[] target = HostNames.bytesOf(Files.readSymbolicLink(found.file()));
        if (!Texts.isText(ByteBuffer.wrap(target))) {
            throw refusal("The target of the link " + Texts.quote(found.path()) + " is not UTF-8. Fix or ignore it.");
        }
        return SourceFile.link(found.path(), new String(target, UTF_8));
    }

    private static SourceFile readFile(FolderScan.Found found) throws IOException {
        byte[] content = new byte[(int) found.attributes().size()];
        try (InputStream in = Files.newInputStream(found.file(), NOFOLLOW_LINKS)) {
            if (in.readNBytes(content, 0, content.length) < content.length || in.read() >= 0) {
                throw refusal(Texts.quote(found.path()) + " changed while it was read. Try again, or ignore it.");
            }
        }
        return SourceFile.binary(found.path(), content)
                .withExecutable(found.attributes() instanceof PosixFileAttributes posix
                        && posix.permissions().contains(PosixFilePermission.OWNER_EXECUTE));
    }

    private static RequestRefusedException unreadable(Throwable failure) {
        String detail = Texts.escape(String.valueOf(failure.getMessage()), false);
        if (failure instanceof AccessDeniedException) {
            detail += " is not readable by this user. Fix its permissions, or add it to .gitignore";
        } else if (failure instanceof NoSuchFileException) {
            detail += " vanished meanwhile. Try again";
        }
        return refusal("The folder cannot be read: " + detail + ".");
    }

    private static RequestRefusedException refusal(String message) {
        return new RequestRefusedException(RequestProblem.INVALID_SOURCE_PATH, message, "/files");
    }
}
