/** Trees of files, whose bytes are streamed and known by their digests. Not API: it changes without notice. */
@NullMarked
package dev.rivumi.core.tree;

import org.jspecify.annotations.NullMarked;
