package dev.rivumi.runtime.sandboxes;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.Optional;

/** The image that one sandbox got, and that those which work with it must get, wherever the tag has moved since. */
public record PinnedImage(String name, String digest) {
    public static Optional<PinnedImage> of(Sandbox sandbox) {
        return sandbox.exactImage().flatMap(name -> sandbox.imageDigest().map(digest -> new PinnedImage(name, digest)));
    }

    public boolean isIn(Sandbox sandbox) {
        return sandbox.imageDigest().equals(Optional.of(digest));
    }

    public SandboxException lost() {
        return SandboxException.withRemedy(
                SandboxException.Kind.FAILED,
                "The image " + name + " has changed, and the backend cannot get " + digest + " again.",
                "Try again, and take the image from a registry, which can serve it by digest.");
    }
}
