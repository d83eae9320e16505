package dev.rivumi.git.load;

import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.internal.RepositoryLoader.Source;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.repository.GitEnvironment;
import dev.rivumi.request.RequestPolicy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Loads as a user with the given home folder would, cut off from this machine's settings. */
record Loads(Map<String, String> variables, RequestPolicy policy) {
    static Loads withHome(Path home) {
        return new Loads(Map.of("HOME", home.toString(), "GIT_CONFIG_NOSYSTEM", "1"), RequestPolicy.defaults());
    }

    Loads with(String variable, Object value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(variable, value.toString());
        return new Loads(more, policy);
    }

    Loads under(RequestPolicy.Builder other) {
        return new Loads(variables, other.build());
    }

    Loaded folder(Path folder, String... ignored) {
        return load(new Source(folder, null, List.of(ignored), 0, null));
    }

    Loaded commit(Path repository, String revision, String... ignored) {
        return load(new Source(repository, revision, List.of(ignored), 0, null));
    }

    List<String> paths(Path folder, String... ignored) {
        return pathsOf(folder(folder, ignored));
    }

    static List<String> pathsOf(Loaded loaded) {
        return loaded.files().entries().stream().map(Entry::path).toList();
    }

    private Loaded load(Source source) {
        return new GitAwareLoader(new GitEnvironment(variables)).load(source, policy);
    }
}
