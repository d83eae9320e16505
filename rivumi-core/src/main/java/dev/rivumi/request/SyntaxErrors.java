package dev.rivumi.request;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.rivumi.core.internal.Texts;

/** Rewords the parser's complaints, which speak of Jackson's settings, for whoever wrote the request. */
final class SyntaxErrors {
    static final String BROKEN_TEXT =
            "It holds a raw NUL or broken Unicode. It may be cut short, or in a legacy encoding"
                    + " such as Windows-1252 (\"ANSI\"). Save it as UTF-8";

    private SyntaxErrors() {}

    static String explain(JsonProcessingException error) {
        String message = String.valueOf(error.getOriginalMessage());
        if (message.contains("end-of-input")) {
            return "It ends too early; it may have been cut short";
        }
        if (message.contains("CTRL-CHAR, code 0)")) {
            return BROKEN_TEXT;
        }
        if (message.contains("comment")) {
            return "JSON has no comments; remove it";
        }
        if (message.contains("Illegal unquoted character")) {
            return "A string holds a raw line break, tab or control character; write it as \\n, \\t or \\u0000";
        }
        if (message.contains("character escape")) {
            return "A backslash starts no valid escape; write \\\\ for a backslash, and / in paths";
        }
        if (message.contains("Unrecognized token")) {
            // The parser quotes the token, which may be a piece of a file or a secret.
            return "There is a bare word where a value belongs; put text in double quotes";
        }
        if (message.matches("(?s).*code (39|8216|8217|8220|8221)\\b.*")) {
            return "Strings need straight double quotes, not single or curly ones";
        }
        if (message.matches("(?s).*code (93|125)\\).*(field name|property name|value).*")) {
            return "A value is missing; remove any comma before the closing bracket";
        }
        return Texts.escape(Texts.shorten(message.split(" \\(for |: enable |\n", -1)[0], 200), false);
    }
}
