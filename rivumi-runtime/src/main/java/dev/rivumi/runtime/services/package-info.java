/** Starts an environment's services in a sandbox, and keeps them up. */
@NullMarked
package dev.rivumi.runtime.services;

import org.jspecify.annotations.NullMarked;
