/** The set-ups for Maven, Gradle, npm and pip. */
@NullMarked
package dev.rivumi.runtime.presets;

import org.jspecify.annotations.NullMarked;
