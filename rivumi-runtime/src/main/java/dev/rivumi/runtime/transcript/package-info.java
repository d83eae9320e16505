/** The model calls of runs, stored without their repeated history. */
@NullMarked
package dev.rivumi.runtime.transcript;

import org.jspecify.annotations.NullMarked;
