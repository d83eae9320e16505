/** The gateway's cost: a model call beside nginx, many streams at once, and a download through a route. */
@NullMarked
package dev.rivumi.bench.gateway;

import org.jspecify.annotations.NullMarked;
