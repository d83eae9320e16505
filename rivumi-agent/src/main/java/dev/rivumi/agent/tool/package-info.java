/** The bundled agent's tools. It enters the sandbox, so it may use only the JDK and jackson-core. */
@NullMarked
package dev.rivumi.agent.tool;

import org.jspecify.annotations.NullMarked;
