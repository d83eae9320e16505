/** What all backends share, so that one says only how to start, list and destroy. Begin at {@link GuestProvider}. */
@NullMarked
package dev.rivumi.sandbox.guest.backend;

import org.jspecify.annotations.NullMarked;
