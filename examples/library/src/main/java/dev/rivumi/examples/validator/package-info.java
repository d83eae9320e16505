/** Validating requests with rivumi-core alone. */
@NullMarked
package dev.rivumi.examples.validator;

import org.jspecify.annotations.NullMarked;
