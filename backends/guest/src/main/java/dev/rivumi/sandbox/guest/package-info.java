/**
 * What a backend needs to offer a sandbox: {@link dev.rivumi.sandbox.guest.Guest} gives the program to start in it, and
 * {@link dev.rivumi.sandbox.guest.GuestConnector} turns that program's standard streams into a sandbox.
 */
@NullMarked
package dev.rivumi.sandbox.guest;

import org.jspecify.annotations.NullMarked;
