/**
 * Server-sent events, with caps. Pull them from a stream with {@link dev.rivumi.sse.SseReader}, push bytes into {@link
 * dev.rivumi.sse.SseDecoder}, or write them with {@link dev.rivumi.sse.SseEncoder}.
 */
@NullMarked
package dev.rivumi.sse;

import org.jspecify.annotations.NullMarked;
