/** Runs a check so that its test runners report each test, with no change to the project. */
@NullMarked
package dev.rivumi.runtime.evidence;

import org.jspecify.annotations.NullMarked;
