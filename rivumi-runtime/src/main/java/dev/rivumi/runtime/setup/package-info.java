/** What an environment's set-up is given, how its result is kept, and how that is put beside a request's files. */
@NullMarked
package dev.rivumi.runtime.setup;

import org.jspecify.annotations.NullMarked;
