/** Application code whose tests use the test kit. */
@NullMarked
package dev.rivumi.examples.testkit;

import org.jspecify.annotations.NullMarked;
