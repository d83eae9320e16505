package dev.rivumi.gateway.dialect;

import static dev.rivumi.gateway.secrets.KeyShapes.HIDDEN;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rivumi.gateway.secrets.KeyFragments;
import dev.rivumi.gateway.secrets.KeyShapes;
import dev.rivumi.gateway.secrets.SubstringMask;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okio.Buffer;

/**
 * Keeps the provider's key out of what the provider sends back. A reply may echo the agent's own text, and if a part of
 * the key were hidden for being one, the agent could spell the key out guess by guess. So the parts that errors quote are
 * hidden by their {@linkplain KeyShapes looks}, and are compared with the key only if the agent has not sent them.
 */
public final class KeyFilter {
    private static final Pattern PLAIN_VALUE = Pattern.compile("[\\w .,:=+/-]{1,200}");

    private final String key;
    private final KeyFragments fragments;
    private final List<SubstringMask> spellings;

    /** Makes a filter for the reply to a request, whose bytes it does not consume. */
    public KeyFilter(String key, Buffer... sent) {
        fragments = new KeyFragments(key, sent);
        this.key = key;
        this.spellings = Stream.of(key, key.replace("/", "\\/"))
                .distinct()
                .filter(spelling -> !KeyShapes.isDummy(key))
                .map(SubstringMask::ofWhole)
                .toList();
    }

    /** Hides the key in the model's own words, in place. */
    public void inContent(byte[] bytes) {
        spellings.forEach(spelling -> spelling.mask(bytes, bytes.length));
    }

    /** Returns whether a header's value, such as a delay or a request's id, may be passed on. */
    public boolean allowsInHeader(String value) {
        return PLAIN_VALUE.matcher(value).matches()
                && !KeyShapes.quotesAKey(value)
                && fragments.hideIn(withoutKey(value)).equals(value);
    }

    /** Hides the key, and all that may be a part of it, in an error's text. */
    public String inText(String text) {
        return fragments.hideIn(KeyShapes.hideIn(withoutKey(text)));
    }

    /** Does as {@link #inText} for an error's body, however its JSON spells the key. */
    public String inError(String body) {
        JsonNode json = BoundedJson.parseOrMissing(body);
        return json.isContainerNode() ? filtered(json).toString() : inText(body);
    }

    private JsonNode filtered(JsonNode node) {
        if (node instanceof ObjectNode object) {
            ObjectNode copy = object.objectNode();
            for (var field : object.properties()) {
                copy.set(inText(field.getKey()), filtered(field.getKey(), field.getValue()));
            }
            return copy;
        }
        if (node instanceof ArrayNode array) {
            ArrayNode copy = array.arrayNode();
            array.forEach(element -> copy.add(filtered(element)));
            return copy;
        }
        boolean quotedAsNumber =
                node.isNumber() && !fragments.hideIn(node.asText()).equals(node.asText());
        return node.isTextual() || quotedAsNumber ? TextNode.valueOf(inText(node.asText())) : node;
    }

    private JsonNode filtered(String name, JsonNode value) {
        if (KeyShapes.isFieldOfAKey(name) && !value.isNull()) {
            return TextNode.valueOf(HIDDEN);
        }
        boolean requestId = name.equals("request_id") && value.isTextual() && allowsInHeader(value.asText());
        return requestId ? value : filtered(value);
    }

    /** A dummy key like "request" counts only as a word of its own, and not within "invalid_request_error". */
    private String withoutKey(String text) {
        return KeyShapes.isDummy(key)
                ? text.replaceAll("(?<![\\w-])" + Pattern.quote(key) + "(?![\\w-])", HIDDEN)
                : text.replace(key, HIDDEN);
    }
}
