/** Ready-made agents. Start at {@link dev.rivumi.agent.Agents}. */
@NullMarked
package dev.rivumi.agent;

import org.jspecify.annotations.NullMarked;
