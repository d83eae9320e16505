package dev.rivumi.gateway.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.http.Refusal;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import okhttp3.HttpUrl;
import okio.Buffer;

/** Any body is refused or forwarded, what is forwarded passes the checks again, and no reply is charged below zero. */
public final class ModelRequestFuzzer {
    private static final Model MODEL = Model.openAi("key", "m");

    private ModelRequestFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws Refusal {
        for (Dialect dialect : List.of(ChatCompletions.INSTANCE, Responses.INSTANCE, Messages.INSTANCE)) {
            Reply reply = new Reply(dialect, new KeyFilter("key"), false);
            reply.onEvent("", new String(input, UTF_8));
            reply.onBody(new String(input, UTF_8));
            if (reply.charge(1, 1).input() < 0 || reply.charge(1, 1).output() < 0) {
                throw new AssertionError("A negative charge.");
            }
            CheckedRequest request;
            try {
                request = check(dialect, new Buffer().write(input));
            } catch (Refusal refused) {
                continue;
            }
            if (request.inputEstimate() < 0
                    || check(
                                            dialect,
                                            request.finish(
                                                    100,
                                                    Quirks.assumed(
                                                            dialect,
                                                            Provider.at(HttpUrl.get(MODEL.baseUrl()
                                                                    .toString())))))
                                    .outputCap()
                            > 100) {
                throw new AssertionError("The reservation does not cover the request.");
            }
        }
    }

    private static CheckedRequest check(Dialect dialect, Buffer body) throws Refusal {
        return new CheckedRequest(dialect, body, new RequestRules("m", OptionalInt.empty(), Set.of(), Set.of()));
    }
}
