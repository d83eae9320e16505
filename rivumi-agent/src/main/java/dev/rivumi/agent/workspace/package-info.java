/** A sandbox's workspace, as the host works on it for a model. */
@NullMarked
package dev.rivumi.agent.workspace;

import org.jspecify.annotations.NullMarked;
