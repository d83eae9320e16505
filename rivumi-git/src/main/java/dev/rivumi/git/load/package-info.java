/** Reads a folder or a commit as git sees it, without running git. Internal. */
@NullMarked
package dev.rivumi.git.load;

import org.jspecify.annotations.NullMarked;
