/** How git converts line ends between a work tree and its blobs. */
@NullMarked
package dev.rivumi.git.eol;

import org.jspecify.annotations.NullMarked;
