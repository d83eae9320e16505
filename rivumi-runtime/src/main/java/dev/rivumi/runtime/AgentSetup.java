package dev.rivumi.runtime;

import dev.rivumi.gateway.Model;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.List;

/**
 * What an agent may know and change about the sandboxes of one environment, during {@link Agent#prepare}. The sandbox
 * that runs the checks gets none of the changes. Rivumi implements this interface and may add to it.
 */
public interface AgentSetup {
    /** Returns the name of the environment, as {@link AgentContext#environment()} gives it for a run. */
    String environment();

    /** Returns the name of the backend, such as {@code local}. */
    String backend();

    /** Returns whether the environment names an image. */
    boolean hasImage();

    /** Returns whether the backend can mount folders of the host. */
    boolean canMount();

    /** Returns the models that runs may use, so that an agent can refuse an API that it does not speak. */
    List<Model> models();

    /** Returns the spec of the agent's sandboxes, to add mounts and variables to. */
    SandboxSpec.Builder sandbox();
}
