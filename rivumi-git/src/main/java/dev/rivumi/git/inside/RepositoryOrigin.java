package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.pack.Pack;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;

/**
 * What a request knows of the repository that it was made from. It is stored with the request as a tree, so the form
 * of that only ever gains entries.
 *
 * @param nearestTag a tag that lies before all the commits that the sandbox gets
 */
record RepositoryOrigin(Optional<String> nearestTag, Optional<SentHistory> history) {
    private static final String FORMAT = "format";
    private static final String TAG = "tag";
    private static final String PACK = "history/pack";
    private static final String INDEX = "history/index";
    private static final String HEAD = "history/head";
    private static final String TREE = "history/tree";
    private static final String SECONDS = "history/seconds";
    private static final String OLDEST = "history/oldest";
    private static final String BASE = "history/base";
    private static final String SHALLOW = "history/shallow";
    private static final String TAGS = "history/tags";
    private static final String SUBMODULES = "history/submodules";

    /** Reads a tree that anyone may have written. */
    static RepositoryOrigin read(Tree repository) throws IOException {
        OriginFiles files = new OriginFiles(repository);
        if (!files.line(FORMAT).orElse("1").equals("1")) {
            throw OriginFiles.malformed(FORMAT, "is of a later version of Rivumi");
        }
        Optional<SentHistory> history =
                repository.below("history").isEmpty() ? Optional.empty() : Optional.of(readHistory(files));
        Optional<String> tag = files.line(TAG);
        if (tag.isPresent() && !RepositoryTags.isUsable(tag.get())) {
            throw OriginFiles.malformed(TAG, "is not a tag's name");
        }
        return new RepositoryOrigin(
                tag.filter(name ->
                        history.filter(real -> real.tags().containsKey(name)).isEmpty()),
                history);
    }

    Tree toTree() {
        List<Entry> entries = new ArrayList<>();
        entries.add(OriginFiles.of(FORMAT, List.of("1")));
        nearestTag.ifPresent(name -> entries.add(OriginFiles.of(TAG, List.of(name))));
        history.ifPresent(real -> {
            entries.add(Entry.file(PACK, false, real.pack().objects()));
            entries.add(Entry.file(INDEX, false, real.pack().index()));
            entries.add(OriginFiles.ofIds(HEAD, List.of(real.head().id())));
            entries.add(OriginFiles.ofIds(TREE, List.of(real.head().tree())));
            entries.add(
                    OriginFiles.of(SECONDS, List.of(Long.toString(real.head().seconds()))));
            entries.add(OriginFiles.ofIds(OLDEST, List.of(real.oldest())));
            entries.add(OriginFiles.ofIds(BASE, real.base().stream().toList()));
            entries.add(OriginFiles.ofIds(SHALLOW, real.shallow()));
            entries.add(OriginFiles.ofNamed(TAGS, real.tags()));
            entries.add(OriginFiles.ofNamed(SUBMODULES, real.submodules()));
        });
        return Tree.of(entries);
    }

    /** Returns the history's submodules, but for those that a file or another of them has displaced. */
    Map<String, ObjectId> submodulesAmong(Tree files) {
        Map<String, ObjectId> recorded = history.map(SentHistory::submodules).orElse(Map.of());
        Map<String, ObjectId> kept = new HashMap<>(recorded);
        for (String path : recorded.keySet()) {
            for (String place = path; !place.isEmpty(); place = Entry.parentOf(place)) {
                if (files.find(place).isPresent() || recorded.containsKey(Entry.parentOf(place))) {
                    kept.remove(path);
                }
            }
        }
        return kept;
    }

    private static SentHistory readHistory(OriginFiles files) throws IOException {
        Content objects = files.content(PACK);
        Pack pack = new Pack(objects, files.content(INDEX));
        if (!pack.hasMatchingHeaders()) {
            throw OriginFiles.malformed(PACK, "is not a pack that matches its index");
        }
        return new SentHistory(
                pack,
                new SentHistory.Head(files.id(HEAD), files.id(TREE), files.number(SECONDS)),
                files.id(OLDEST),
                files.ids(BASE).stream().findFirst(),
                files.ids(SHALLOW),
                files.named(TAGS, RepositoryTags::isUsable),
                files.named(SUBMODULES, OriginFiles::isPath));
    }
}
