/** Keeps the downloads that cannot change on the host's disk. Nothing here opens a connection. */
@NullMarked
package dev.rivumi.gateway.cache;

import org.jspecify.annotations.NullMarked;
