/** Runs that outlive their caller and their host. */
@NullMarked
package dev.rivumi.examples.durable;

import org.jspecify.annotations.NullMarked;
