package dev.rivumi.runtime.lifecycle.setup;

import dev.rivumi.runtime.lifecycle.steps.RunFailure;
import dev.rivumi.runtime.setup.SetupOutput;
import java.util.Optional;

/** What came of an environment's set-up. */
public record SetupReport(SetupOutput tools, Optional<RunFailure> failure) {}
