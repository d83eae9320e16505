/** The command-line host behind {@code scripts/rivumi}. It uses only what any application can. */
@NullMarked
package dev.rivumi.cli;

import org.jspecify.annotations.NullMarked;
