/** Whether this host can work, and what it does while it cannot. */
@NullMarked
package dev.rivumi.runtime.health;

import org.jspecify.annotations.NullMarked;
