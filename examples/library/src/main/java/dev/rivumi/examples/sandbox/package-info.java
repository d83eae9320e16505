/** A sandbox used directly, with no model, agent or runtime. */
@NullMarked
package dev.rivumi.examples.sandbox;

import org.jspecify.annotations.NullMarked;
