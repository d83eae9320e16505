/** The host's half of the bundled agent: its two placements. */
@NullMarked
package dev.rivumi.agent.bundled;

import org.jspecify.annotations.NullMarked;
