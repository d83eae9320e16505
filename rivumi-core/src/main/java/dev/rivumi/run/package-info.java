/** Submitting runs and reading what came of them. Start at {@link dev.rivumi.run.Runs}. */
@NullMarked
package dev.rivumi.run;

import org.jspecify.annotations.NullMarked;
