/** The HTTP API inside an application, and its client. */
@NullMarked
package dev.rivumi.examples.server;

import org.jspecify.annotations.NullMarked;
