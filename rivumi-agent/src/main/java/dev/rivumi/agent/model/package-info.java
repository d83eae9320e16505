/** The bundled agent's calls to a model. It enters the sandbox, so it may use only the JDK and jackson-core. */
@NullMarked
package dev.rivumi.agent.model;

import org.jspecify.annotations.NullMarked;
