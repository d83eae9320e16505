/** Presets for command-line agents: their format, and how one is run. */
@NullMarked
package dev.rivumi.agent.preset;

import org.jspecify.annotations.NullMarked;
