package dev.rivumi.runtime.patch;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.trees.TreeWriter;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.sandbox.FakeFiles;
import dev.rivumi.testkit.sandbox.FakeProvider;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Stages a request in a sandbox held in memory, and plays the agent there. */
final class Edits {
    private Edits() {}

    static RunRequest.Builder request() {
        return request(RequestPolicy.builder());
    }

    static RunRequest.Builder request(RequestPolicy.Builder policy) {
        return RequestValidator.of(policy.build()).request("x");
    }

    static FakeSandbox stage(RunRequest request) {
        FakeSandbox sandbox = new FakeProvider().create(SandboxSpec.builder().build());
        TreeWriter.write(request.tree(), sandbox, Sandbox.WORKSPACE);
        return sandbox;
    }

    static Patch collect(RunRequest.Builder builder, Consumer<FakeFiles> agent) {
        RunRequest request = builder.build();
        try (FakeSandbox sandbox = stage(request)) {
            agent.accept(sandbox.files());
            return collect(request, Tree.EMPTY, sandbox);
        }
    }

    static Patch collect(RunRequest request, Tree tools, Sandbox sandbox) {
        try {
            return PatchCollector.collect(request, tools, sandbox, path -> false, file -> Optional.empty());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> paths(Patch patch) {
        return patch.edits().stream().map(Change::path).toList();
    }
}
