/** What every phase of an attempt works with: its steps, its sandboxes, its clock and its events. */
@NullMarked
package dev.rivumi.runtime.lifecycle.steps;

import org.jspecify.annotations.NullMarked;
