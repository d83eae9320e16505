/** The store: how soon a run starts, and whether anything grows with the number of runs. */
@NullMarked
package dev.rivumi.bench.store;

import org.jspecify.annotations.NullMarked;
