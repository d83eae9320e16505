package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rivumi.gateway.net.Redactor;

/** Keeps the provider's key out of what the provider sends back. */
public final class KeyFilter {
    /** Providers show a key's first and last four characters. */
    private static final int SHORTEST_PART = 4;
    /** Longer than prefixes like "sk-ant-api03-", which a model may well write. */
    private static final int SHORTEST_PART_IN_CONTENT = 16;

    private final String key;
    private final Redactor content;

    /** Makes a filter for one key. */
    public KeyFilter(String key) {
        this.key = key;
        // A key that is a JWT starts like every other JWT, hence the share of its length.
        this.content = new Redactor(key, Math.max(SHORTEST_PART_IN_CONTENT, key.length() / 4));
    }

    /** Hides long parts of the key in the model's own words, in place. Short ones occur there by chance. */
    public void inContent(byte[] bytes) {
        if (key.length() >= Redactor.DISTINCTIVE_LENGTH) {
            content.mask(bytes, bytes.length);
        }
    }

    /** Hides even short parts of the key in a line of text. */
    public String inText(String text) {
        return new Redactor(key, SHORTEST_PART).mask(text);
    }

    /** Hides even short parts of the key in an error's body, however its JSON spells them. */
    public String inError(String body) {
        JsonNode json = Json.parseOrMissing(body);
        Redactor strict = new Redactor(key, SHORTEST_PART);
        return json.isContainerNode() ? content.mask(mask(json, strict).toString()) : strict.mask(body);
    }

    private static JsonNode mask(JsonNode node, Redactor redactor) {
        if (node instanceof ObjectNode object) {
            for (var field : object.properties()) {
                if (!isErrorName(field.getKey(), field.getValue())) {
                    field.setValue(mask(field.getValue(), redactor));
                }
            }
        } else if (node instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, mask(array.path(i), redactor));
            }
        }
        return node.isTextual() ? TextNode.valueOf(redactor.mask(node.asText())) : node;
    }

    /** Clients act on these, and a stand-in key like "no-key-required" shares letters with them. */
    private static boolean isErrorName(String key, JsonNode value) {
        return (key.equals("type") || key.equals("code")) && value.asText().matches("[a-z_.]+");
    }
}
