/** Reads a folder as git sees it, without running git or reading its settings. Internal. */
@NullMarked
package dev.rivumi.git.load;

import org.jspecify.annotations.NullMarked;
