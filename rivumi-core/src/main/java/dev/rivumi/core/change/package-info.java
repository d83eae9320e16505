/** A run's changes as values, and what commits them. Not API: it changes without notice. */
@NullMarked
package dev.rivumi.core.change;

import org.jspecify.annotations.NullMarked;
