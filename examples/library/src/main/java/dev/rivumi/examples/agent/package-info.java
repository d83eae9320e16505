/** Choosing an agent, and writing one in Java. */
@NullMarked
package dev.rivumi.examples.agent;

import org.jspecify.annotations.NullMarked;
