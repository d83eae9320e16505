/** Warm pools. */
@NullMarked
package dev.rivumi.bench.pool;

import org.jspecify.annotations.NullMarked;
