/** The docker backend, beside the engine's own ways of running a command. */
@NullMarked
package dev.rivumi.bench.docker;

import org.jspecify.annotations.NullMarked;
