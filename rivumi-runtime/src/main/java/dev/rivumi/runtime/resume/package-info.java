/** Lets a run go on after its host has stopped, for a moment or for good. */
@NullMarked
package dev.rivumi.runtime.resume;

import org.jspecify.annotations.NullMarked;
