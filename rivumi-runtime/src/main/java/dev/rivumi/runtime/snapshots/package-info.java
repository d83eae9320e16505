/** A snapshot's files, in a sandbox and in a stream. */
@NullMarked
package dev.rivumi.runtime.snapshots;

import org.jspecify.annotations.NullMarked;
