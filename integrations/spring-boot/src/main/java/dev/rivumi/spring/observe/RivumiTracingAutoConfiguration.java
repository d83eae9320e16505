package dev.rivumi.spring.observe;

import dev.rivumi.runtime.RunObserver;
import io.micrometer.tracing.Tracer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Traces runs with the application's tracer. */
@AutoConfiguration
@ConditionalOnClass(Tracer.class)
final class RivumiTracingAutoConfiguration {
    @Bean
    RunObserver rivumiTracing(ObjectProvider<Tracer> tracer) {
        return new RunTracing(tracer.getIfUnique(() -> Tracer.NOOP));
    }
}
