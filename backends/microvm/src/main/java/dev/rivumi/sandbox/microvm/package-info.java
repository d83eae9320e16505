/** Sandboxes with a kernel of their own. The two backends differ only in their monitor. */
@NullMarked
package dev.rivumi.sandbox.microvm;

import org.jspecify.annotations.NullMarked;
