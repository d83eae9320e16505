/** Runs the guest in a Cloudflare container, and carries its stream over HTTP. */
@NullMarked
package dev.rivumi.sandbox.cloudflare;

import org.jspecify.annotations.NullMarked;
