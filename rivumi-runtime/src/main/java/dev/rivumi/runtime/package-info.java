/**
 * The embedded control plane. Start at {@link dev.rivumi.runtime.Rivumi#builder()}; bring an agent through {@link
 * dev.rivumi.runtime.Agent}.
 */
@NullMarked
package dev.rivumi.runtime;

import org.jspecify.annotations.NullMarked;
