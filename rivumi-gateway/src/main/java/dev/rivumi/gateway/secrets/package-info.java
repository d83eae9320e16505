/** Keeps keys and credentials out of replies, errors and what the host's own HTTP client can log. */
@NullMarked
package dev.rivumi.gateway.secrets;

import org.jspecify.annotations.NullMarked;
