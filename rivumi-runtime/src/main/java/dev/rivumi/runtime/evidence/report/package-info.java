/** What test runners reported, and the readers of that hostile input. */
@NullMarked
package dev.rivumi.runtime.evidence.report;

import org.jspecify.annotations.NullMarked;
