/**
 * Run tokens. A {@link dev.rivumi.token.TokenSigner} mints them, and a {@link dev.rivumi.token.TokenVerifier} turns
 * them into {@link dev.rivumi.token.VerifiedToken}s. No secret or token appears in a {@code toString} or an exception.
 */
@NullMarked
package dev.rivumi.token;

import org.jspecify.annotations.NullMarked;
