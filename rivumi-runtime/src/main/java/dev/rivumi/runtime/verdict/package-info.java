/** Decides how a run ends from what its checks showed. Nothing here does I/O. */
@NullMarked
package dev.rivumi.runtime.verdict;

import org.jspecify.annotations.NullMarked;
