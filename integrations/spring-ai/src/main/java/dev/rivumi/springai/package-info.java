/** Rivumi's sandboxes as tool callbacks of Spring AI. */
@NullMarked
package dev.rivumi.springai;

import org.jspecify.annotations.NullMarked;
