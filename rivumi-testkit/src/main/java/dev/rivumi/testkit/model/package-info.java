/** A model provider on loopback that says what a script tells it to. It needs no JUnit. */
@NullMarked
package dev.rivumi.testkit.model;

import org.jspecify.annotations.NullMarked;
