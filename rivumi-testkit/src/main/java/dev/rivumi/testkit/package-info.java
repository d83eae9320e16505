/** Fakes for the unit tests of an application that uses Rivumi. */
@NullMarked
package dev.rivumi.testkit;

import org.jspecify.annotations.NullMarked;
