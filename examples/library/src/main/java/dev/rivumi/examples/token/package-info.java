/** Uses rivumi-token alone. */
@NullMarked
package dev.rivumi.examples.token;

import org.jspecify.annotations.NullMarked;
