/** The code that the README shows. */
@NullMarked
package dev.rivumi.examples.readme;

import org.jspecify.annotations.NullMarked;
