package dev.rivumi.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.GatewayLimits;
import dev.rivumi.run.RunResult;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;

class GatewaySettingsTest extends LocalRunFixture {
    @Test
    void modelCallsLeaveThroughTheHostsClient() {
        AtomicInteger calls = new AtomicInteger();
        OkHttpClient counting = new OkHttpClient.Builder()
                .addInterceptor(chain -> {
                    calls.incrementAndGet();
                    return chain.proceed(chain.request());
                })
                .build();

        RunResult result = run(host(python("print(call()[0])")).httpClient(counting), request -> request);

        assertThat(result.answer()).isEqualTo("200");
        assertThat(calls).hasValue(1);
    }

    @Test
    void theHostsLimitsApplyAndARefusalNamesThem() {
        GatewayLimits limits = GatewayLimits.defaults().withMaxRequestBytes(10);

        RunResult result = run(host(python("print(*call())")).gatewayLimits(limits), request -> request);

        assertThat(result.answer()).startsWith("413").contains("GatewayLimits.withMaxRequestBytes");
    }
}
