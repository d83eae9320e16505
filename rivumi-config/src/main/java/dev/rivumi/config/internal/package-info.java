/** Reads values as people write them. It is for Rivumi's own modules. */
@NullMarked
package dev.rivumi.config.internal;

import org.jspecify.annotations.NullMarked;
