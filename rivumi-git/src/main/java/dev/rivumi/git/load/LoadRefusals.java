package dev.rivumi.git.load;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.eclipse.jgit.errors.LargeObjectException;
import org.eclipse.jgit.errors.MissingObjectException;

/** Words the reasons why a folder or commit cannot be loaded. */
final class LoadRefusals {
    private LoadRefusals() {}

    static RequestRefusedException of(String message) {
        return new RequestRefusedException(RequestProblem.INVALID_SOURCE_PATH, message, "/files");
    }

    static RequestRefusedException unreadable(Path location, Exception failure) {
        boolean wrapped = failure instanceof UncheckedIOException || failure instanceof DirectoryIteratorException;
        Throwable cause = wrapped && failure.getCause() != null ? failure.getCause() : failure;
        String detail = Texts.escape(String.valueOf(cause.getMessage()), false).replaceFirst("\\.$", "");
        return of(Texts.quote(location.toString()) + " cannot be loaded: " + detail + remedy(cause) + ".");
    }

    private static String remedy(Throwable cause) {
        if (cause instanceof AccessDeniedException) {
            return " is not readable by this user. Fix its permissions, or leave it out with ignore(...)";
        } else if (cause instanceof NoSuchFileException) {
            return " vanished meanwhile. Try again";
        } else if (cause instanceof MissingObjectException) {
            return ". A partial clone has only the files that it has checked out; check the commit out once";
        } else if (cause instanceof LargeObjectException) {
            return ". Give the JVM more heap, or leave the largest files out with ignore(...)";
        }
        return "";
    }
}
