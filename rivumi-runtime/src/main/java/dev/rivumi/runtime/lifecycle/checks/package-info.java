/** The phase that runs the checks, on the original files and on a patch. */
@NullMarked
package dev.rivumi.runtime.lifecycle.checks;

import org.jspecify.annotations.NullMarked;
