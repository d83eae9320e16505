/** Writes changes as a patch that git applies. */
@NullMarked
package dev.rivumi.git.diff;

import org.jspecify.annotations.NullMarked;
