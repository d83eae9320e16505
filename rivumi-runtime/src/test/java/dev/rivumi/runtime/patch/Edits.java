package dev.rivumi.runtime.patch;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.sandbox.FakeFiles;
import dev.rivumi.testkit.sandbox.FakeProvider;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import java.util.Set;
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
        sandbox.write(Staging.files(request));
        return sandbox;
    }

    static Patch collect(RunRequest.Builder builder, Consumer<FakeFiles> agent) {
        RunRequest request = builder.build();
        try (FakeSandbox sandbox = stage(request)) {
            agent.accept(sandbox.files());
            return PatchCollector.collect(request, sandbox, Set.of());
        }
    }
}
