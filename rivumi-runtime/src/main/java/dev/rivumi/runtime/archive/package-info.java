/** Copies folders of a sandbox into one file of the host, and back, for snapshots and the set-up cache. */
@NullMarked
package dev.rivumi.runtime.archive;

import org.jspecify.annotations.NullMarked;
