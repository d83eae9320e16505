/**
 * Disposable sandboxes. Users start at {@link dev.rivumi.sandbox.SandboxProviders}; backend authors implement {@link
 * dev.rivumi.sandbox.SandboxProviderFactory}. The interfaces grow only by default methods.
 */
@NullMarked
package dev.rivumi.sandbox;

import org.jspecify.annotations.NullMarked;
