package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.CheckResult;
import java.util.List;
import java.util.Optional;

/**
 * What the checks did on one tree.
 *
 * @param failure why they could not all run to their end
 */
record Evidence(List<CheckResult> checks, Optional<Failure> failure) {
    static final Evidence NONE = new Evidence(List.of(), Optional.empty());
}
