/** What each model API lets a request do, and how its replies report usage. Nothing here does I/O of its own. */
@NullMarked
package dev.rivumi.gateway.dialect;

import org.jspecify.annotations.NullMarked;
