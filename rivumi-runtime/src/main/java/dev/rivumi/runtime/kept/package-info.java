/** The files that a request wants brought back from its check sandbox. */
@NullMarked
package dev.rivumi.runtime.kept;

import org.jspecify.annotations.NullMarked;
