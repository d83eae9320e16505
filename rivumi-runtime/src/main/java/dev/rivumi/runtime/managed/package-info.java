/** The sandboxes that an application opens for itself, with a key or without. */
@NullMarked
package dev.rivumi.runtime.managed;

import org.jspecify.annotations.NullMarked;
