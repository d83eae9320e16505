/** Metrics and traces of runs, through Micrometer. It is not an API. */
@NullMarked
package dev.rivumi.spring.observe;

import org.jspecify.annotations.NullMarked;
