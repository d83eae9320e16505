/** The speed of rivumi-sse. */
@NullMarked
package dev.rivumi.bench.sse;

import org.jspecify.annotations.NullMarked;
