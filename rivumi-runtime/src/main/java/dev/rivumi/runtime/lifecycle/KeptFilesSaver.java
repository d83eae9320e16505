package dev.rivumi.runtime.lifecycle;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.runtime.kept.KeptFiles;
import dev.rivumi.runtime.lifecycle.steps.RunTokenMask;
import dev.rivumi.runtime.lifecycle.steps.StepFailedException;
import dev.rivumi.runtime.lifecycle.steps.Steps;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.KeptTrees;
import dev.rivumi.runtime.verdict.VerdictWording;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts the files that an attempt brought back in the store, but for any that holds its token. */
record KeptFilesSaver(KeptTrees trees, Claim claim, Steps steps, RunTokenMask tokenMask) {
    /** Returns what was stored. A failure costs the files, and never the verdict. */
    KeptFiles store(KeptFiles found) {
        if (found.files().isEmpty()) {
            return found;
        }
        try {
            return steps.inStore("store the files to keep", () -> storeWithoutToken(found));
        } catch (StepFailedException e) {
            return none(e.failure().message());
        }
    }

    private KeptFiles storeWithoutToken(KeptFiles found) throws IOException {
        List<Entry> clean = new ArrayList<>();
        List<String> tainted = new ArrayList<>();
        for (Entry file : found.files().entries()) {
            if (tokenMask.finds(file)) {
                tainted.add(tokenMask.redact(file.path()));
            } else {
                clean.add(file);
            }
        }
        List<String> warnings = new ArrayList<>(found.warnings());
        if (!tainted.isEmpty()) {
            warnings.add("Not kept: " + VerdictWording.some(tainted) + ", because the run's token is in there.");
        }
        try {
            return new KeptFiles(clean.isEmpty() ? Tree.EMPTY : trees.put(claim, Tree.of(clean)), warnings);
        } catch (RequestRefusedException full) {
            return none(full.getMessage());
        }
    }

    private static KeptFiles none(@Nullable String why) {
        return new KeptFiles(Tree.EMPTY, List.of("No file was kept. " + why));
    }
}
