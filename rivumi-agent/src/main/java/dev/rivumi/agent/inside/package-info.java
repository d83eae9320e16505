/** The bundled agent as a program in the sandbox. It may use only the JDK and jackson-core. */
@NullMarked
package dev.rivumi.agent.inside;

import org.jspecify.annotations.NullMarked;
