/** Writes git's packs as streams, with no repository on disk. */
@NullMarked
package dev.rivumi.git.pack;

import org.jspecify.annotations.NullMarked;
