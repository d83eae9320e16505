/** The local backend beside bare bubblewrap, a bare spawn, tar and other sandboxes. */
@NullMarked
package dev.rivumi.bench.local;

import org.jspecify.annotations.NullMarked;
