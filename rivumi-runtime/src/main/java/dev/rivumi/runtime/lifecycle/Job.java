package dev.rivumi.runtime.lifecycle;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.store.Claim;

/**
 * What the phases of one attempt share.
 *
 * @param result filled in as facts become known, by the attempt's own thread only
 */
record Job(
        Services services,
        Claim claim,
        RunRequest request,
        Steps steps,
        RunLog log,
        Redactor redactor,
        RunResult.Builder result) {}
