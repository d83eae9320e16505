/** The log of the relocated Jetty. */
@NullMarked
package dev.rivumi.jetty.logging;

import org.jspecify.annotations.NullMarked;
