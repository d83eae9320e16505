package dev.rivumi.spring;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** A property that cannot be used. It has no cause, because Boot's own exceptions and reports quote the value. */
final class InvalidPropertyException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    InvalidPropertyException(String key, String reason) {
        super(key + ": " + reason);
    }

    /** Has Boot print the message in place of a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<InvalidPropertyException> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, InvalidPropertyException cause) {
            return new FailureAnalysis(cause.getMessage(), null, cause);
        }
    }
}
