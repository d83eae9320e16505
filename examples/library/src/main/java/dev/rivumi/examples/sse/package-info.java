/** Uses rivumi-sse alone. */
@NullMarked
package dev.rivumi.examples.sse;

import org.jspecify.annotations.NullMarked;
