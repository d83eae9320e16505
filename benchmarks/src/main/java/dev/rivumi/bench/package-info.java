/** What every benchmark uses to measure and to report. */
@NullMarked
package dev.rivumi.bench;

import org.jspecify.annotations.NullMarked;
