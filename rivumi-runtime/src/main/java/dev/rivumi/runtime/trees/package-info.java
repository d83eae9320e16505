/** Moves trees into and out of sandboxes. */
@NullMarked
package dev.rivumi.runtime.trees;

import org.jspecify.annotations.NullMarked;
