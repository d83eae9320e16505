package dev.rivumi.spring.actuator;

import dev.rivumi.runtime.Rivumi;
import dev.rivumi.spring.RivumiAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.context.annotation.Bean;

/** The health indicator for Boot 3. */
@AutoConfiguration(after = RivumiAutoConfiguration.class)
@ConditionalOnClass({HealthIndicator.class, ConditionalOnEnabledHealthIndicator.class})
@ConditionalOnSingleCandidate(Rivumi.class)
final class RivumiBoot3HealthAutoConfiguration {
    @Bean
    @ConditionalOnEnabledHealthIndicator("rivumi")
    @ConditionalOnMissingBean(name = {"rivumiHealthIndicator", "rivumiHealthContributor"})
    HealthIndicator rivumiHealthIndicator(Rivumi rivumi) {
        return () -> {
            var now = rivumi.health();
            return Health.status(HealthDetails.statusOf(now))
                    .withDetails(HealthDetails.of(now))
                    .build();
        };
    }
}
