package dev.rivumi.it.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunStatus;
import dev.rivumi.testkit.FakeRuns;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.ParseOptions;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.Headers;
import org.junit.jupiter.api.Test;

class DescriptionTest extends ApiFixture {
    @Test
    void theServedDescriptionIsValidOpenApiAndItsRequestSchemaResolves() throws IOException {
        ParseOptions options = new ParseOptions();
        options.setResolve(true);
        SwaggerParseResult parsed = new OpenAPIV3Parser().readLocation(server.url() + "/openapi.json", null, options);

        assertThat(parsed.getMessages()).isEmpty();
        assertThat(parsed.getOpenAPI().getPaths()).containsKeys("/v1/runs", "/v1/runs/{id}/events", "/healthz");
        assertThat(get("/request.schema.json").body()).isEqualTo(RequestValidator.jsonSchema());
    }

    @Test
    void itNamesEveryStatusAndReason() throws IOException {
        JsonNode schemas = get("/openapi.json").json().at("/components/schemas");

        assertThat(schemas.at("/Status/enum"))
                .map(JsonNode::asText)
                .isEqualTo(Stream.of(RunStatus.values()).map(RunStatus::id).toList());
        assertThat(schemas.at("/Result/properties/reason/examples"))
                .map(JsonNode::asText)
                .isEqualTo(Stream.of(RunReason.values()).map(RunReason::id).toList());
    }

    @Test
    void anAnswerThatBreaksItIsNoticed() {
        Headers json = Headers.of("Content-Type", "application/json");
        String result = FakeRuns.running().toJson();
        Description.check("GET", "/v1/runs/a", new HttpReply(200, json, result));

        assertThat(List.of(
                        new HttpReply(418, json, result),
                        new HttpReply(200, Headers.of("Content-Type", "text/html"), result),
                        new HttpReply(200, json, result.replace("running", "jogging")),
                        new HttpReply(200, json, result.replace("\"usage\":{", "\"usage\":{\"extra\":1,"))))
                .allSatisfy(wrong -> assertThatThrownBy(() -> Description.check("GET", "/v1/runs/a", wrong))
                        .isInstanceOf(AssertionError.class));
    }
}
