package dev.rivumi.springai;

import dev.rivumi.agent.SandboxTools;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.spring.RivumiAutoConfiguration;
import org.springframework.ai.tool.ToolCallbackProvider;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;

/**
 * Makes {@link SandboxTools} and their {@link RivumiToolCallbacks} for the {@link Rivumi} bean, unless the application has
 * its own. A {@link SandboxOptions} bean gives the sandboxes' environment, owner and idle time.
 */
@AutoConfiguration(after = RivumiAutoConfiguration.class)
@ConditionalOnClass(ToolCallbackProvider.class)
@ConditionalOnBean(Rivumi.class)
public final class RivumiSpringAiAutoConfiguration {
    RivumiSpringAiAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    SandboxTools rivumiSandboxTools(Rivumi rivumi, ObjectProvider<SandboxOptions> options) {
        return SandboxTools.of(rivumi, options.getIfAvailable(SandboxOptions::defaults));
    }

    @Bean
    @ConditionalOnMissingBean
    RivumiToolCallbacks rivumiToolCallbacks(SandboxTools tools) {
        return RivumiToolCallbacks.of(tools);
    }
}
