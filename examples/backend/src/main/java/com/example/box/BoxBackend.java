package com.example.box;

import com.example.box.sdk.Box;
import com.example.box.sdk.BoxCloud;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviderFactory;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.RemoteMachine;
import dev.rivumi.sandbox.guest.backend.BackendSettings;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.GuestProvider;
import dev.rivumi.sandbox.guest.backend.Launch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

// snippet backend
public final class BoxBackend implements SandboxProviderFactory {
    @Override
    public String name() {
        return "box";
    }

    @Override
    public SandboxProvider open(Map<String, String> settings) {
        BackendSettings given = BackendSettings.of(name(), settings, List.of("user"));
        BoxCloud cloud = new BoxCloud(given.text("user").orElse("app"));

        return new GuestProvider(name()) {
            @Override
            protected Sandbox start(Launch launch) throws IOException {
                SandboxSpec spec = launch.spec();
                Box box = launch.provision(() -> {
                    Box created = cloud.create(spec.id(), spec.labels(), spec.lifetime());
                    launch.onDestroy(deadline -> cloud.delete(spec.id(), deadline.millisLeft()));
                    return created;
                });
                return launch.connector()
                        .protections(Protection.requiredByDefault())
                        .connect(new RemoteMachine(box::exec, box::upload, box::download));
            }

            @Override
            protected Optional<List<SandboxInfo>> find(Map<String, String> labels) {
                return Optional.of(cloud.list().stream()
                        .map(box -> SandboxInfo.of(box.name(), box.tags(), box.createdAt()))
                        .toList());
            }

            @Override
            protected void destroyLeftover(String id, Deadline deadline) throws IOException {
                cloud.delete(id, deadline.millisLeft());
            }
        };
    }
}
// end snippet
