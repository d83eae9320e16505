/** The {@code .git} inside a sandbox: what is captured for it from the caller's repository, and how it is made. */
@NullMarked
package dev.rivumi.git.inside;

import org.jspecify.annotations.NullMarked;
