/** The speed of rivumi-token. */
@NullMarked
package dev.rivumi.bench.token;

import org.jspecify.annotations.NullMarked;
