package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.docker.Engine.Query;
import dev.rivumi.sandbox.guest.Guest;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One container that this process starts, from its creation to its removal. It may be destroyed at any point. */
final class Container {
    private final Engine engine;
    private final SandboxSpec spec;
    private final Consumer<Container> onGone;

    /** Held while the engine is asked to create or to remove, so that a removal cannot overtake the creation. */
    private final Lock existence = new ReentrantLock();

    private @Nullable Query unanswered;
    private @Nullable String engineId;
    private volatile boolean condemned;
    private volatile @Nullable Sandbox sandbox;

    Container(Engine engine, SandboxSpec spec, Consumer<Container> onGone) {
        this.engine = engine;
        this.spec = spec;
        this.onGone = onGone;
    }

    static String nameOf(String sandboxId) {
        return "rivumi-sandbox-" + sandboxId;
    }

    static SandboxException idInUse(String sandboxId) {
        return new SandboxException(Kind.FAILED, "The id " + sandboxId + " is in use. Choose another.");
    }

    /** Starts the sandbox. After a failure the caller destroys it. */
    Sandbox start(Images images, Image image, Settings settings) {
        EngineVersion version = engine.version(engine.deadline());
        // The guest runs natively even where the image's programs are emulated, as Landlock and seccomp need.
        byte[] guest = Guest.binary(version.architecture());
        Policy policy = new Policy(spec, image, settings, version.isPodman());
        Query creation = Query.post("/containers/create", policy.container()).with("name", nameOf(spec.id()));
        Answer answer = create(creation);
        if (answer.status() == 404) {
            images.restore(image);
            answer = create(creation);
        }
        if (answer.isNameInUse()) {
            throw idInUse(spec.id());
        }
        JsonNode created = answer.orThrow("create a container");
        String id = created.path("Id").asText();
        String path = "/containers/" + id;
        Set<Protection> enforced = policy.enforced(
                Json.texts(created.path("Warnings")),
                engine.call(Query.get(path + "/json")).orThrow("describe a container"),
                engine.runtimes());

        engine.call(Query.tar("PUT", path + "/archive", Tar.ofProgram(Policy.GUEST_NAME, guest))
                        .with("path", Policy.GUEST_FOLDER)
                        .with("copyUIDGID", "false"))
                .orThrow("take the guest");
        Attachment streams = attachAndStart(path);
        Sandbox connected = Guest.connector(DockerProvider.NAME, spec, this::remove)
                .protections(enforced)
                .imageDigest(image.digest())
                .variables(image.variables())
                .patience(settings.timeout())
                .outOfMemoryCounter("/sys/fs/cgroup/memory.events")
                .outOfMemoryCounter("/sys/fs/cgroup/memory/memory.oom_control")
                .outOfMemory(() -> Postmortem.ranOutOfMemory(engine, id))
                .lastWords(streams::stderr)
                .connect(streams.stdout(), streams.stdin());
        sandbox = connected;
        checkWanted();
        return connected;
    }

    void destroy() {
        Sandbox connected = sandbox;
        if (connected != null) {
            connected.close();
        } else {
            remove();
        }
    }

    private Answer create(Query creation) {
        lock(engine.deadline());
        try {
            checkWanted();
            unanswered = creation;
            Answer answer = engine.call(creation);
            if (answer.succeeded()) {
                engineId = answer.json().path("Id").asText();
            }
            // A gateway's error does not say what the engine behind it did.
            if (answer.status() <= 500) {
                unanswered = null;
            }
            return answer;
        } finally {
            existence.unlock();
        }
    }

    /** In this order, or the guest's first words would be lost. */
    private Attachment attachAndStart(String path) {
        Query attach = Query.post(path + "/attach");
        for (String flag : List.of("stream", "stdin", "stdout", "stderr")) {
            attach = attach.with(flag, "true");
        }
        Attachment streams = new Attachment(engine.upgrade("attach to a container", attach));
        try {
            engine.call(Query.post(path + "/start")).orThrow("start a container");
            return streams;
        } catch (RuntimeException e) {
            streams.close();
            throw e;
        }
    }

    private void remove() {
        condemned = true;
        Deadline deadline = engine.deadline();
        lock(deadline);
        try {
            if (engineId != null || unanswered != null) {
                Removal.confirm(engine, engineId != null ? engineId : nameOf(spec.id()), unanswered, deadline);
            }
            engineId = null;
            unanswered = null;
        } finally {
            existence.unlock();
        }
        onGone.accept(this);
    }

    private void checkWanted() {
        if (condemned) {
            throw new SandboxException(
                    Kind.FAILED, "Sandbox " + spec.id() + " was destroyed while it was being created.");
        }
    }

    private void lock(Deadline deadline) {
        try {
            if (!existence.tryLock(deadline.millisLeft(), TimeUnit.MILLISECONDS)) {
                throw new SandboxException(
                        Kind.TIMED_OUT,
                        "The container engine is still busy with sandbox " + spec.id() + ". Try again.");
            }
        } catch (InterruptedException e) {
            throw Failures.interrupted();
        }
    }
}
