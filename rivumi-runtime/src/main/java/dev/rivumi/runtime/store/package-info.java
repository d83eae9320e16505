/** What the runtime remembers: runs, their queue, events and budgets, hosts and sandboxes. */
@NullMarked
package dev.rivumi.runtime.store;

import org.jspecify.annotations.NullMarked;
