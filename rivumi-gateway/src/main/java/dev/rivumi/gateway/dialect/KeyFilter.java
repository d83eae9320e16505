package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.rivumi.gateway.net.Redactor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps the provider's key out of what the provider sends back. An error may echo the agent's own text, so what is
 * hidden must not depend on a short guess: hiding every short part would let the agent spell the key out.
 */
public final class KeyFilter {
    /** Providers show a key's first and last four characters. */
    private static final int END_LENGTH = 4;
    /** Longer than prefixes like "sk-ant-api03-", which a model may well write. */
    private static final int SHORTEST_PART_IN_CONTENT = 16;

    private static final Pattern WORD = Pattern.compile("[^\\s\"']+");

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

    /** Hides long parts of the key in a text, and the whole of each word that holds one of its ends. */
    public String inText(String text) {
        String head = key.substring(0, Math.min(END_LENGTH, key.length()));
        String tail = key.substring(key.length() - head.length());
        return WORD.matcher(content.mask(text)).replaceAll(match -> {
            String word = match.group();
            return word.contains(head) || word.contains(tail)
                    ? "*".repeat(word.length())
                    : Matcher.quoteReplacement(word);
        });
    }

    /** Does as {@link #inText} for an error's body, however its JSON spells the key. */
    public String inError(String body) {
        JsonNode json = Json.parseOrMissing(body);
        return json.isContainerNode() ? content.mask(mask(json).toString()) : inText(body);
    }

    private JsonNode mask(JsonNode node) {
        if (node instanceof ObjectNode object) {
            for (var field : object.properties()) {
                if (!isErrorName(field.getKey(), field.getValue())) {
                    field.setValue(mask(field.getValue()));
                }
            }
        } else if (node instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, mask(array.path(i)));
            }
        }
        return node.isTextual() ? TextNode.valueOf(inText(node.asText())) : node;
    }

    /** Clients act on these, and a stand-in key like "no-key-required" shares letters with them. */
    private static boolean isErrorName(String key, JsonNode value) {
        return (key.equals("type") || key.equals("code")) && value.asText().matches("[a-z_.]+");
    }
}
