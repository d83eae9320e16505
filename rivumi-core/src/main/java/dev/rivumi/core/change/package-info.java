/** A run's changes as values, and how they are applied to a folder. Not API: it changes without notice. */
@NullMarked
package dev.rivumi.core.change;

import org.jspecify.annotations.NullMarked;
