/** What the SPI shares with Rivumi's own backends. It is no API. */
@NullMarked
package dev.rivumi.sandbox.internal;

import org.jspecify.annotations.NullMarked;
