/** The bundled agent's tools and a Python session, for a sandbox that another framework's model uses. */
@NullMarked
package dev.rivumi.agent.conversation;

import org.jspecify.annotations.NullMarked;
