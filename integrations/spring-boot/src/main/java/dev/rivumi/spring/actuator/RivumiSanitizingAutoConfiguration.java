package dev.rivumi.spring.actuator;

import org.springframework.boot.actuate.endpoint.SanitizableData;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.ConfigurableEnvironment;

/** Hides Rivumi's secrets in the endpoints that show values, even if they are told to show all. */
@AutoConfiguration
@ConditionalOnClass(SanitizingFunction.class)
final class RivumiSanitizingAutoConfiguration {
    /** It goes first, because Boot asks no further function once one has changed a value. */
    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    SanitizingFunction rivumiSanitizingFunction(ConfigurableEnvironment environment) {
        KnownSecrets secrets = new KnownSecrets(environment);
        return data -> data.getValue() != null && secrets.showIn(data.getValue().toString())
                ? data.withValue(SanitizableData.SANITIZED_VALUE)
                : data;
    }
}
