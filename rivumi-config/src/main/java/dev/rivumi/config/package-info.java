/**
 * The operator's settings as records, for a binder to fill. Start at {@link dev.rivumi.config.RivumiSettings}.
 *
 * <p>A key is a component's name in kebab case, and a null component keeps its default. A duration is text such as
 * {@code 30s} or {@code 1h30m}, and a size is text such as {@code 512MB}, where a kilobyte has 1,024 bytes. A command is
 * one line, which is split at spaces outside quotes; no shell reads it.
 */
@NullMarked
package dev.rivumi.config;

import org.jspecify.annotations.NullMarked;
