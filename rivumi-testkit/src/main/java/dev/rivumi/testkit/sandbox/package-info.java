/** A sandbox backend in memory, whose commands are Java code. It confines nothing, and needs no JUnit. */
@NullMarked
package dev.rivumi.testkit.sandbox;

import org.jspecify.annotations.NullMarked;
