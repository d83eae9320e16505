/** The HTTP API, served over any {@link dev.rivumi.run.Runs}. */
@NullMarked
package dev.rivumi.server;

import org.jspecify.annotations.NullMarked;
