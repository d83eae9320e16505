/** Sandboxes in the containers of Docker, or of another engine that speaks its API. */
@NullMarked
package dev.rivumi.sandbox.docker;

import org.jspecify.annotations.NullMarked;
