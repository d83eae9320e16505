/** The interpreter behind a Python session. */
@NullMarked
package dev.rivumi.runtime.python;

import org.jspecify.annotations.NullMarked;
