package dev.rivumi.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.keyword.NonValidationKeyword;
import dev.rivumi.server.RivumiServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/** Holds answers to the OpenAPI description in the server's jar. Here, unlike for users, an undescribed field fails. */
final class Description {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final String NAME = "urn:rivumi:openapi";
    private static final JsonNode ROOT = load();
    private static final SchemaRegistry SCHEMAS =
            SchemaRegistry.withDefaultDialect(dialect(), registry -> registry.schemas(Map.of(NAME, ROOT.toString())));

    private Description() {}

    /** Returns a client that checks every answer. An event stream's body is left to {@link #checkEvent}. */
    static OkHttpClient checkingClient() {
        return new OkHttpClient.Builder()
                .readTimeout(Duration.ofMinutes(2))
                .addInterceptor(chain -> {
                    Response response = chain.proceed(chain.request());
                    boolean json = response.header("Content-Type", "").equals("application/json");
                    String body = json ? response.peekBody(Integer.MAX_VALUE).string() : "";
                    check(
                            chain.request().method(),
                            chain.request().url().encodedPath(),
                            new HttpReply(response.code(), response.headers(), body));
                    return response;
                })
                .build();
    }

    static void check(String method, String path, HttpReply answer) {
        String described = described(method, path, answer.status());
        assertThat(ROOT.at(described).isObject())
                .as("%s is described, for %s", described, answer)
                .isTrue();
        ROOT.at(described + "/headers")
                .properties()
                .forEach(header -> assertThat(answer.headers().names()).contains(header.getKey()));
        JsonNode content = ROOT.at(described + "/content");
        if (content.isMissingNode()) {
            assertThat(answer.body()).isEmpty();
            return;
        }
        String type = String.valueOf(answer.headers().get("Content-Type")).replaceAll(";.*", "");
        assertThat(content.has(type)).as("%s has the type %s", described, type).isTrue();
        if (type.equals("application/json")) {
            validate(described + "/content/application~1json/schema", answer.body());
        }
    }

    static void checkEvent(String data) {
        validate("/components/schemas/Event", data);
    }

    private static String described(String method, String path, int status) {
        String template = path.replaceFirst("^/v1/runs/[^/]+", "/v1/runs/{id}");
        String item = "/paths/" + template.replace("/", "~1");
        String operation = item + "/" + method.toLowerCase(Locale.ROOT);
        if (ROOT.at(item).isMissingNode()) {
            return "/components/responses/" + (status == 404 ? "NotFound" : "BadRequest");
        }
        if (ROOT.at(operation).isMissingNode()) {
            assertThat(status).isEqualTo(405);
            return "/components/responses/MethodNotAllowed";
        }
        String response = operation + "/responses/" + status;
        return ROOT.at(response + "/$ref").asText("#" + response).substring(1);
    }

    private static void validate(String pointer, String json) {
        Schema schema = SCHEMAS.getSchema(SchemaLocation.of(NAME + "#" + pointer));
        assertThat(schema.validate(json, InputFormat.JSON)).as(pointer).isEmpty();
    }

    private static Dialect dialect() {
        Dialect.Builder dialect = Dialect.builder(Dialects.getOpenApi31());
        ROOT.fieldNames().forEachRemaining(section -> dialect.keyword(new NonValidationKeyword(section)));
        return dialect.build();
    }

    private static JsonNode load() {
        try (InputStream in = RivumiServer.class.getResourceAsStream("openapi.json")) {
            JsonNode root = JSON.readTree(in);
            closeObjects(root.at("/components/schemas"));
            return root;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void closeObjects(JsonNode node) {
        node.forEach(Description::closeObjects);
        if (node instanceof ObjectNode schema && schema.has("properties")) {
            schema.put("additionalProperties", false);
        }
    }
}
