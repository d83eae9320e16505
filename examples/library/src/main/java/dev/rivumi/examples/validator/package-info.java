/** Validating requests and applying results with rivumi-core alone. */
@NullMarked
package dev.rivumi.examples.validator;

import org.jspecify.annotations.NullMarked;
