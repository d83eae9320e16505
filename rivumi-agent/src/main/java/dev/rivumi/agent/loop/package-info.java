/** The bundled agent's loop. It enters the sandbox, so it may use only the JDK and jackson-core. */
@NullMarked
package dev.rivumi.agent.loop;

import org.jspecify.annotations.NullMarked;
