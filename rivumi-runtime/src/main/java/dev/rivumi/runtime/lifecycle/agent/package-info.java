/** The phase in which the agent has a sandbox and a token. */
@NullMarked
package dev.rivumi.runtime.lifecycle.agent;

import org.jspecify.annotations.NullMarked;
