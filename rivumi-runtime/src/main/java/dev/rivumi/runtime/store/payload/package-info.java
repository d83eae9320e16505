/** The large parts of a run, and the formats in which its request is stored. */
@NullMarked
package dev.rivumi.runtime.store.payload;

import org.jspecify.annotations.NullMarked;
