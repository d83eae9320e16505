/** Shared with the Rivumi runtime only. Not API: it changes without notice. */
@NullMarked
package dev.rivumi.core.internal;

import org.jspecify.annotations.NullMarked;
