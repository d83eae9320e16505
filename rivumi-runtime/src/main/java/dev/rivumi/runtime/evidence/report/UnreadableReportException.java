package dev.rivumi.runtime.evidence.report;

import java.io.IOException;

/** A report is malformed or past a cap. The message follows the report's name in a sentence. */
public final class UnreadableReportException extends IOException {
    private static final long serialVersionUID = 1L;

    UnreadableReportException(String problem) {
        super(problem);
    }
}
