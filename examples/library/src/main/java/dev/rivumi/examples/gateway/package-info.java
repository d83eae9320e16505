/** The gateway used alone, by an application that has its own sandbox. */
@NullMarked
package dev.rivumi.examples.gateway;

import org.jspecify.annotations.NullMarked;
