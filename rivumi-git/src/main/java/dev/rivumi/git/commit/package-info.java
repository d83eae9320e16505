/** Commits changes on a new branch, without a work tree or an index. */
@NullMarked
package dev.rivumi.git.commit;

import org.jspecify.annotations.NullMarked;
