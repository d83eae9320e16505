/**
 * The only thing that a sandbox can reach: a model proxy that holds the provider's key and the budget, and an egress
 * proxy for what the operator listed. Start at {@link dev.rivumi.gateway.Gateway}.
 */
@NullMarked
package dev.rivumi.gateway;

import org.jspecify.annotations.NullMarked;
