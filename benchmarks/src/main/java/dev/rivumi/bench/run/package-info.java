/** What a whole run costs beyond its agent and checks. */
@NullMarked
package dev.rivumi.bench.run;

import org.jspecify.annotations.NullMarked;
