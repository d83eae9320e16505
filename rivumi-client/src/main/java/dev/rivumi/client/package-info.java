/** The Java client of the HTTP API. */
@NullMarked
package dev.rivumi.client;

import org.jspecify.annotations.NullMarked;
