/** The phase that gets an environment's set-up output, from the cache or from a sandbox. */
@NullMarked
package dev.rivumi.runtime.lifecycle.setup;

import org.jspecify.annotations.NullMarked;
