/** Moves files into a sandbox, and turns what the agent left there into a patch. Internal. */
@NullMarked
package dev.rivumi.runtime.patch;

import org.jspecify.annotations.NullMarked;
