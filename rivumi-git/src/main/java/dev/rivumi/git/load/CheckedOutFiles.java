package dev.rivumi.git.load;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.eol.LineEnds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Gives a commit's blobs the line ends that a checkout would, and names those that need a program too. */
final class CheckedOutFiles {
    private CheckedOutFiles() {}

    static LoadedFiles of(LoadedFiles stored, LineEnds lineEnds) throws IOException {
        if (!lineEnds.mayConvert()) {
            return stored;
        }
        List<Entry> entries = new ArrayList<>();
        List<String> unfiltered = new ArrayList<>();
        for (Entry blob : stored.files().entries()) {
            if (blob.isLink()) {
                entries.add(blob);
            } else if (lineEnds.otherConversion(blob.path()).isPresent()) {
                entries.add(blob);
                unfiltered.add(blob.path());
            } else {
                entries.add(Entry.file(
                        blob.path(),
                        blob.executable(),
                        lineEnds.conversion(blob.path()).toCheckout(blob.content())));
            }
        }
        return new LoadedFiles(Tree.of(entries), stored.warnings())
                .leftOut(
                        "The checked-out forms of files with a filter or encoding, as under Git LFS,",
                        unfiltered,
                        "They are as git stores them; to send the real ones, load the folder.");
    }
}
