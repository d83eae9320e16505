package dev.rivumi.spring;

import dev.rivumi.runtime.Rivumi;

/**
 * A bean that changes the builder of the starter's {@link Rivumi}. Customizers are called in their order, after the
 * properties and the application's other beans have been applied.
 */
@FunctionalInterface
public interface RivumiCustomizer {
    /** Changes the builder. */
    void customize(Rivumi.Builder builder);
}
