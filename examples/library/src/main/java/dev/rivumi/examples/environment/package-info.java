/** Environments and snapshots. */
@NullMarked
package dev.rivumi.examples.environment;

import org.jspecify.annotations.NullMarked;
