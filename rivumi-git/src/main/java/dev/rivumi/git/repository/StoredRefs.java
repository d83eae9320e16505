package dev.rivumi.git.repository;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectDatabase;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectIdRef;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.RefDatabase;
import org.eclipse.jgit.lib.RefRename;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.ReflogReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.SymbolicRef;
import org.eclipse.jgit.revwalk.RevObject;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/** A repository's refs as one work tree sees them, for reading. */
final class StoredRefs extends RefDatabase {
    private static final Pattern OF_ONE_WORK_TREE = Pattern.compile("[A-Z_]+|refs/(bisect|worktree|rewritten)/.+");

    private final RepositoryPaths layout;
    private final ObjectDatabase objects;
    private final boolean inTables;
    private @Nullable NavigableMap<String, Ref> listed;

    StoredRefs(RepositoryPaths layout, ObjectDatabase objects, boolean inTables) {
        this.layout = layout;
        this.objects = objects;
        this.inTables = inTables;
    }

    @Override
    public @Nullable Ref exactRef(String name) throws IOException {
        return follow(name, MAX_SYMBOLIC_REF_DEPTH).orElse(null);
    }

    @Override
    @SuppressWarnings("deprecation") // It is abstract, and the newer methods call it.
    public Map<String, Ref> getRefs(String prefix) throws IOException {
        String start = prefix.isEmpty() ? Constants.R_REFS : prefix;
        Set<String> names = new TreeSet<>(RefFiles.looseNames(layout.commonFolder(), start));
        names.addAll(listed().subMap(start, start + Character.MAX_VALUE).keySet());
        Map<String, Ref> refs = new TreeMap<>();
        for (String name : names) {
            Ref ref = exactRef(name);
            if (ref != null && ref.getObjectId() != null) {
                refs.put(name.substring(prefix.length()), ref);
            }
        }
        return refs;
    }

    @Override
    public Ref peel(Ref ref) throws IOException {
        ObjectId id = ref.getObjectId();
        if (ref.isPeeled() || id == null) {
            return ref;
        }
        try (ObjectReader reader = objects.newReader();
                RevWalk walk = new RevWalk(reader)) {
            RevObject peeled = walk.peel(walk.parseAny(id));
            return peeled.equals(id)
                    ? new ObjectIdRef.PeeledNonTag(ref.getStorage(), ref.getName(), id)
                    : new ObjectIdRef.PeeledTag(ref.getStorage(), ref.getName(), id, peeled.copy());
        }
    }

    @Override
    public boolean isNameConflicting(String name) throws IOException {
        return !getConflictingNames(name).isEmpty();
    }

    @Override
    public void refresh() {
        listed = null;
    }

    private Optional<Ref> follow(String name, int stepsLeft) throws IOException {
        Optional<Ref> ref = stepsLeft < 0 ? Optional.empty() : read(name);
        if (ref.isEmpty() || !ref.get().isSymbolic()) {
            return ref;
        }
        String target = ref.get().getTarget().getName();
        return Optional.of(new SymbolicRef(name, follow(target, stepsLeft - 1).orElse(RefFiles.unborn(target))));
    }

    private Optional<Ref> read(String name) throws IOException {
        boolean own = OF_ONE_WORK_TREE.matcher(name).matches();
        if (name.contains("/") ? !name.startsWith(Constants.R_REFS) || !Repository.isValidRefName(name) : !own) {
            return Optional.empty();
        }
        if (inTables && !name.equals(Constants.FETCH_HEAD) && !name.equals(Constants.MERGE_HEAD)) {
            return Optional.ofNullable((own ? RefFiles.tables(layout.gitFolder()) : listed()).get(name));
        }
        Optional<Ref> loose = RefFiles.loose(own ? layout.gitFolder() : layout.commonFolder(), name);
        return loose.isPresent() || own ? loose : Optional.ofNullable(listed().get(name));
    }

    private NavigableMap<String, Ref> listed() throws IOException {
        if (listed == null) {
            listed = inTables ? RefFiles.tables(layout.commonFolder()) : RefFiles.packed(layout.commonFolder());
        }
        return listed;
    }

    @Override
    public List<Ref> getAdditionalRefs() {
        return List.of();
    }

    @Override
    public ReflogReader getReflogReader(Ref ref) {
        throw new RevisionSyntaxException("The reflog is not read.", ref.getName());
    }

    @Override
    public RefUpdate newUpdate(String name, boolean detach) {
        throw new UnsupportedOperationException("Use GitRepository.createBranch.");
    }

    @Override
    public RefRename newRename(String from, String to) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void create() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
