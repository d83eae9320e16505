/** One attempt at one run, from its claim to its terminal state. */
@NullMarked
package dev.rivumi.runtime.lifecycle;

import org.jspecify.annotations.NullMarked;
