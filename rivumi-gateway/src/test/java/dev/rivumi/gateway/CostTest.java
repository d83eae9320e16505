package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a call costs, and budgets of money. */
class CostTest extends GatewayFixture {
    private static final Prices PRICES = Prices.parse("input=3,output=15,cachedInput=0.3,cacheWrite=3.75");

    /** Each has 100 fresh, 800 cached and 100 written tokens of input, and 50 of output. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /v1/chat/completions | 'prompt_tokens':1000,'completion_tokens':10,'total_tokens':1050,'prompt_tokens_details':{'cached_tokens':800,'cache_write_tokens':100}
            /v1/responses        | 'input_tokens':1000,'output_tokens':50,'input_tokens_details':{'cached_tokens':800,'cache_write_tokens':100}
            /v1/messages         | 'input_tokens':100,'output_tokens':50,'cache_read_input_tokens':800,'cache_creation_input_tokens':100
            """)
    void eachKindOfTokenHasItsPriceAndSumsAreExact(String path, String usage) throws IOException {
        start(builder(openAi().withPrices(PRICES), anthropic().withPrices(PRICES)));
        provider.answer = (request, wire) -> wire.reply(200, json("{'usage':{" + usage + "}}"));

        for (int i = 0; i < 3; i++) {
            call(path, "{}");
        }

        assertThat(account.cost()).isEqualByComparingTo("0.004995");
    }

    @Test
    void sixtyFourCallsAtOnceOnTwoGatewaysStayWithinTheBudget() throws IOException {
        beginRunWith("0.10");
        provider.answer = (request, wire) -> wire.reply(
                200,
                json("{'usage':{'prompt_tokens':1,'completion_tokens':"
                        + request.json().path("max_tokens") + "}}"));
        List<Wire> wires = new ArrayList<>();
        for (int i = 0; i < 64; i++) {
            if (i % 32 == 0) {
                start(builder(openAi().withPrices(PRICES)));
            }
            wires.add(connect());
        }
        for (Wire wire : wires) {
            post(wire, CHAT, "{'max_tokens':1000}");
        }
        for (Wire wire : wires) {
            assertThat(wire.read().status()).isIn(200, 400);
        }

        assertThat(account.cost()).isBetween(new BigDecimal("0.099"), new BigDecimal("0.10"));
        assertThat(provider.requests)
                .as("six whole caps, and one that was lowered")
                .hasSize(7);
        assertThat(account.isExhausted()).isTrue();
    }

    @Test
    void aBudgetOfMoneyPaysForNoModelWithoutPrices() throws IOException {
        beginRunWith("100");

        assertThat(call(CHAT, HELLO).body()).contains("budget of money");
        assertThat(provider.requests).isEmpty();
    }

    private void beginRunWith(String maxCost) {
        account = ledger.activate("priced", 1, 100, Long.MAX_VALUE, new BigDecimal(maxCost));
        token = token("priced", 1, "m");
    }
}
