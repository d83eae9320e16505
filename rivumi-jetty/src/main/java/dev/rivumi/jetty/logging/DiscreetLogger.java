package dev.rivumi.jetty.logging;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.SubstituteLogger;

/**
 * What the relocated Jetty gets where it asks SLF4J for a logger. Jetty puts headers, URLs and bodies into its messages,
 * their arguments and its exceptions. So only warnings pass, and of those only where they arose and the exception's type.
 */
public final class DiscreetLogger extends SubstituteLogger {
    private static final Logger LOG = LoggerFactory.getLogger("dev.rivumi.jetty");

    private DiscreetLogger(String name) {
        // With no delegate, each method that is not overridden here does nothing.
        super(name, null, true);
    }

    /** Stands in for {@link LoggerFactory#getLogger(String)}. */
    public static Logger getLogger(String name) {
        return new DiscreetLogger(name);
    }

    /** Stands in for {@link LoggerFactory#getLogger(Class)}. */
    public static Logger getLogger(Class<?> type) {
        return getLogger(type.getName());
    }

    @Override
    public void warn(String message) {
        report(null);
    }

    @Override
    public void warn(String message, @Nullable Throwable failure) {
        report(failure);
    }

    @Override
    public void warn(String format, @Nullable Object only) {
        report(only);
    }

    @Override
    public void warn(String format, @Nullable Object first, @Nullable Object last) {
        report(last);
    }

    @Override
    public void warn(String format, @Nullable Object... arguments) {
        report(arguments.length == 0 ? null : arguments[arguments.length - 1]);
    }

    private static void report(@Nullable Object lastArgument) {
        Object place = StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> !frame.getClassName().equals(DiscreetLogger.class.getName()))
                        .findFirst())
                .orElseThrow();
        if (lastArgument instanceof Throwable failure) {
            LOG.warn("Jetty warns of {} at {}", failure.getClass().getName(), place);
        } else {
            LOG.warn("Jetty warns at {}", place);
        }
    }
}
