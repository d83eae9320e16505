package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.docker.Engine.Query;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.Launch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One container that this process starts, from its creation to its removal. It may be destroyed at any point. */
final class Container {
    /** The streams pass through two of the engine's processes, which makes a round trip slow. */
    private static final int WINDOW_BYTES = 1 << 20;

    private final Engine engine;
    private final SandboxSpec spec;
    private final Launch launch;
    private @Nullable Query unanswered;
    private @Nullable String engineId;

    Container(Engine engine, Launch launch) {
        this.engine = engine;
        this.spec = launch.spec();
        this.launch = launch;
    }

    static String nameOf(String sandboxId) {
        return "rivumi-sandbox-" + sandboxId;
    }

    Sandbox start(Images images, ResolvedImage image, DockerSettings settings) throws IOException {
        EngineVersion version = engine.version(engine.deadline());
        // The guest runs natively even where the image's programs are emulated, as Landlock and seccomp need.
        byte[] guest = Guest.binary(version.architecture());
        ContainerPolicy policy = new ContainerPolicy(spec, image, settings, version.isPodman());
        Query creation = Query.post("/containers/create", policy.container()).with("name", nameOf(spec.id()));
        launch.onDestroy(this::remove);
        EngineAnswer answer = launch.provision(() -> create(creation));
        if (answer.status() == 404) {
            images.restore(image);
            answer = launch.provision(() -> create(creation));
        }
        if (answer.isNameInUse()) {
            throw Launch.idInUse(spec.id());
        }
        JsonNode created = answer.orThrow("create a container");
        String id = created.path("Id").asText();
        String path = "/containers/" + id;
        Set<Protection> enforced = policy.enforced(
                EngineAnswer.texts(created.path("Warnings")),
                engine.call(Query.get(path + "/json")).orThrow("describe a container"),
                engine.runtimes());

        engine.call(Query.tar(
                                "PUT",
                                path + "/archive",
                                TarArchives.ofPrograms(Map.of(ContainerPolicy.GUEST_NAME, guest)))
                        .with("path", ContainerPolicy.GUEST_FOLDER)
                        .with("copyUIDGID", "false"))
                .orThrow("take the guest");
        ContainerStreams streams = attachAndStart(path);
        return launch.connector()
                .protections(enforced)
                .imageDigest(image.digest())
                .variables(image.variables())
                .patience(settings.timeout())
                .outOfMemoryCounter("/sys/fs/cgroup/memory.events")
                .outOfMemoryCounter("/sys/fs/cgroup/memory/memory.oom_control")
                .outOfMemory(() -> ContainerEvents.ranOutOfMemory(engine, id))
                .window(WINDOW_BYTES)
                .lastWords(streams::stderr)
                .connect(streams.stdout(), streams.stdin());
    }

    private EngineAnswer create(Query creation) {
        unanswered = creation;
        EngineAnswer answer = engine.call(creation);
        if (answer.succeeded()) {
            engineId = answer.json().path("Id").asText();
        }
        // A gateway's error does not say what the engine behind it did.
        if (answer.status() <= 500) {
            unanswered = null;
        }
        return answer;
    }

    /** In this order, or the guest's first words would be lost. */
    private ContainerStreams attachAndStart(String path) {
        Query attach = Query.post(path + "/attach");
        for (String flag : List.of("stream", "stdin", "stdout", "stderr")) {
            attach = attach.with(flag, "true");
        }
        ContainerStreams streams = engine.attach("attach to a container", attach);
        try {
            engine.call(Query.post(path + "/start")).orThrow("start a container");
            return streams;
        } catch (RuntimeException e) {
            streams.close();
            throw e;
        }
    }

    private void remove(Deadline deadline) {
        if (engineId != null || unanswered != null) {
            ContainerRemoval.confirm(engine, engineId != null ? engineId : nameOf(spec.id()), unanswered, deadline);
        }
    }
}
