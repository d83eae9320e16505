/** A request and its result. */
@NullMarked
package dev.rivumi.examples.run;

import org.jspecify.annotations.NullMarked;
