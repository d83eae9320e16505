package dev.rivumi.runtime.lifecycle.checks;

import dev.rivumi.runtime.kept.KeptCollector;
import dev.rivumi.runtime.kept.KeptFiles;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.sandbox.Sandbox;
import java.util.List;

/** The files to keep of one judging. They are taken after each check, since reports are deleted before the next. */
final class KeptFilesSoFar {
    private final List<String> patterns;
    private final Steps steps;
    private KeptFiles kept = KeptFiles.NOTHING;
    private boolean looked;

    KeptFilesSoFar(List<String> patterns, Steps steps) {
        this.patterns = patterns;
        this.steps = steps;
    }

    /** Files that cannot be had cost a warning, and never the verdict. */
    void addFrom(Sandbox sandbox) {
        if (patterns.isEmpty()) {
            return;
        }
        looked = true;
        KeptFiles earlier = kept;
        try {
            kept = steps.call("bring back the files to keep", () -> KeptCollector.collect(sandbox, patterns, earlier));
        } catch (StepFailedException e) {
            steps.throwIfStopped();
            kept = earlier.warning(e.failure().message());
        }
    }

    KeptFiles kept() {
        return looked && kept.equals(KeptFiles.NOTHING)
                ? kept.warning("No file in the check sandbox matches keep. Check its patterns.")
                : kept;
    }
}
