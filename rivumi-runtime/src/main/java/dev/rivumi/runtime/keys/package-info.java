/** What the store knows of a sandbox's key: who holds it, and its saved files. */
@NullMarked
package dev.rivumi.runtime.keys;

import org.jspecify.annotations.NullMarked;
