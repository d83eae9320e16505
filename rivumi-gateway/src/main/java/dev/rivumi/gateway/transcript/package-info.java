/** Copies model calls as they pass, and hands them on without their secrets. */
@NullMarked
package dev.rivumi.gateway.transcript;

import org.jspecify.annotations.NullMarked;
