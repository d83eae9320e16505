/** The model proxy: checks a call, spends its budget, sends it to the provider and relays the reply. */
@NullMarked
package dev.rivumi.gateway.model;

import org.jspecify.annotations.NullMarked;
