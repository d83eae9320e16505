package dev.rivumi.git.diff;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.load.RealGit;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A folder of a caller's, and runs on it whose outcome the test gives. */
public record Project(Path folder) {
    /** Each char of the text is one byte. */
    public static Entry file(String path, String bytes) {
        return Entry.file(path, false, Content.of(bytes.getBytes(ISO_8859_1)));
    }

    public static Tree tree(Entry... entries) {
        return Tree.of(List.of(entries));
    }

    public static List<Change> changes(Tree before, Tree after) {
        return Stream.concat(before.entries().stream(), after.entries().stream())
                .map(Entry::path)
                .distinct()
                .sorted()
                .filter(path -> !before.find(path).equals(after.find(path)))
                .map(path -> new Change(
                        before.find(path).orElse(null), after.find(path).orElse(null)))
                .toList();
    }

    /** Returns a result as it is after being stored. */
    public static RunResult run(RunRequest request, Tree after) throws IOException {
        GitPatch patch = GitPatch.of(request.tree(), request.repository(), changes(request.tree(), after), 32 << 20)
                .orElseThrow();
        return RunResult.fromJson(RunResult.builder("r")
                .patch(patch.text())
                .changes(patch.changes())
                .build()
                .toJson());
    }

    public static RunRequest.Builder request() {
        return RequestValidator.of(RequestPolicy.defaults()).request("x");
    }

    public RunRequest load() {
        return request().directory(folder).build();
    }

    /** Plays a run that writes these files. */
    public RunResult runWriting(Entry... files) throws IOException {
        RunRequest request = load();
        return run(request, request.tree().with(changes(Tree.EMPTY, tree(files))));
    }

    public Project at(String path) {
        return new Project(folder.resolve(path));
    }

    public Project write(Entry... entries) throws IOException {
        return write(tree(entries));
    }

    public Project write(Tree files) throws IOException {
        Files.createDirectories(folder);
        RealGit.write(folder, files.entries().toArray(Entry[]::new));
        return this;
    }

    public Project init(String... options) throws Exception {
        Files.createDirectories(folder);
        git(Stream.concat(Stream.of("init", "--template=", "-qb", "main"), Stream.of(options))
                .toArray(String[]::new));
        git("config", "core.safecrlf", "false");
        return this;
    }

    public Project commit(Entry... entries) throws Exception {
        write(entries).git("add", "-A");
        git("commit", "-qm", "m");
        return this;
    }

    public Project copy(String name) throws Exception {
        RealGit.run(folder, List.of("cp", "-a", ".", "../" + name));
        return new Project(folder.resolveSibling(name));
    }

    public String git(String... arguments) throws Exception {
        return RealGit.git(folder, arguments).stripTrailing();
    }

    public Project apply(String patch, String... options) throws Exception {
        Path file = Files.createTempFile("rivumi-", ".patch");
        try {
            List<String> command = new ArrayList<>(List.of("apply", "--whitespace=nowarn"));
            command.addAll(List.of(options));
            command.add(Files.writeString(file, patch, UTF_8).toString());
            git(command.toArray(String[]::new));
            return this;
        } finally {
            Files.delete(file);
        }
    }

    /** Returns the mode and blob of each file, as {@code git add --all} stores them. */
    public List<String> added() throws Exception {
        git("add", "-A");
        return list(git("write-tree"));
    }

    public List<String> list(String revision) throws Exception {
        return git("ls-tree", "-r", "--full-tree", revision).lines().toList();
    }

    public String read(String path) throws IOException {
        return Files.readString(folder.resolve(path), ISO_8859_1);
    }
}
