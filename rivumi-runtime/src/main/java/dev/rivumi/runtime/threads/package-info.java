/** Threads that can be given up on, and that end with their owner. */
@NullMarked
package dev.rivumi.runtime.threads;

import org.jspecify.annotations.NullMarked;
