/** The rules that every sandbox backend keeps, as tests that its author gets by extending one class. */
@NullMarked
package dev.rivumi.testkit.conformance;

import org.jspecify.annotations.NullMarked;
