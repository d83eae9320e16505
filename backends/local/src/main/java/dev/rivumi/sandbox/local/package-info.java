/** Sandboxes on the local Linux host, through bubblewrap. */
@NullMarked
package dev.rivumi.sandbox.local;

import org.jspecify.annotations.NullMarked;
