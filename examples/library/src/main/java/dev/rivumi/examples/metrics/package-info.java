/** Run events as Micrometer metrics. */
@NullMarked
package dev.rivumi.examples.metrics;

import org.jspecify.annotations.NullMarked;
