package dev.rivumi.runtime.lifecycle;

import dev.rivumi.runtime.setup.Tools;
import java.util.Optional;

/** What came of an environment's set-up. */
record SetupReport(Tools tools, Optional<Failure> failure) {
    static SetupReport of(Tools tools) {
        return new SetupReport(tools, Optional.empty());
    }

    static SetupReport failed(Failure failure) {
        return new SetupReport(Tools.NONE, Optional.of(failure));
    }
}
