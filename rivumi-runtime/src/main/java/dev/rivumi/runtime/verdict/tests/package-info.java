/** Which files are tests, and how the tests of two runs compare. */
@NullMarked
package dev.rivumi.runtime.verdict.tests;

import org.jspecify.annotations.NullMarked;
