package dev.rivumi.git.commit;

import dev.rivumi.git.repository.GitRepository;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.PersonIdent;

/** Who git would say makes a commit. Where git would guess from the host's name, it is Rivumi. */
final class CommitIdentity {
    private CommitIdentity() {}

    /** @param role {@code author} or {@code committer} */
    static PersonIdent of(GitRepository repository, String role) {
        String email = repository.environment().variables().getOrDefault("EMAIL", "");
        return new PersonIdent(
                setting(repository, role, "name").orElse("Rivumi"),
                setting(repository, role, "email").orElse(email.isBlank() ? "rivumi@localhost" : email),
                Instant.now(),
                ZoneId.systemDefault());
    }

    private static Optional<String> setting(GitRepository repository, String role, String name) {
        Map<String, String> variables = repository.environment().variables();
        return Stream.of(
                        variables.get(("git_" + role + "_" + name).toUpperCase(Locale.ROOT)),
                        repository.config().getString(role, null, name),
                        repository.config().getString("user", null, name))
                .filter(value -> value != null && !value.isBlank())
                .findFirst();
    }
}
