package dev.rivumi.git.repository;

import java.io.IOException;
import org.eclipse.jgit.attributes.AttributesNode;
import org.eclipse.jgit.attributes.AttributesNodeProvider;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ObjectDatabase;
import org.eclipse.jgit.lib.RefDatabase;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.lib.StoredConfig;

/** Objects, refs and settings for JGit to read. It shows JGit no folder, so JGit can find no hook or filter to run. */
final class StoredRepository extends Repository {
    private final String name;
    private final StoredObjects objects;
    private final StoredRefs refs;
    private final StoredConfig config;

    StoredRepository(RepositoryPaths layout, Config settings, boolean refsInTables) throws IOException {
        super(new RepositoryBuilder());
        name = layout.gitFolder().toString();
        objects = new StoredObjects(layout.commonFolder());
        refs = new StoredRefs(layout, objects, refsInTables);
        config = new StoredConfig(settings) {
            @Override
            public void load() {}

            @Override
            public void save() {
                throw new UnsupportedOperationException();
            }
        };
    }

    @Override
    public String getIdentifier() {
        return name;
    }

    @Override
    public ObjectDatabase getObjectDatabase() {
        return objects;
    }

    @Override
    public RefDatabase getRefDatabase() {
        return refs;
    }

    @Override
    public StoredConfig getConfig() {
        return config;
    }

    /** Returns none: a tree walk reads only the attributes that are in its tree. */
    @Override
    public AttributesNodeProvider createAttributesNodeProvider() {
        return new AttributesNodeProvider() {
            @Override
            public AttributesNode getInfoAttributesNode() {
                return new AttributesNode();
            }

            @Override
            public AttributesNode getGlobalAttributesNode() {
                return new AttributesNode();
            }
        };
    }

    @Override
    public void create(boolean bare) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void scanForRepoChanges() {}

    @Override
    public void notifyIndexChanged(boolean internal) {}
}
