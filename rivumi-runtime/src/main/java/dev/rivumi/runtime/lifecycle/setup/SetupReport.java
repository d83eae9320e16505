package dev.rivumi.runtime.lifecycle.setup;

import dev.rivumi.runtime.lifecycle.steps.Failure;
import dev.rivumi.runtime.setup.SetupOutput;
import java.util.Optional;

/** What came of an environment's set-up. */
public record SetupReport(SetupOutput tools, Optional<Failure> failure) {
    static SetupReport of(SetupOutput tools) {
        return new SetupReport(tools, Optional.empty());
    }

    static SetupReport failed(Failure failure) {
        return new SetupReport(SetupOutput.NONE, Optional.of(failure));
    }
}
