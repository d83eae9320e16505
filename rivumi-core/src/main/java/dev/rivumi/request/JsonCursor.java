package dev.rivumi.request;

import static dev.rivumi.core.internal.Texts.quote;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.rivumi.core.internal.Json;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Walks a JSON stream. Whatever a visitor leaves unread is skipped without being held in memory. */
final class JsonCursor {
    /** Visits an object's member, with the cursor on its value. */
    interface MemberVisitor {
        void visit(String name) throws IOException;
    }

    /** Visits an array's element, with the cursor on it. */
    interface ElementVisitor {
        void visit(int index) throws IOException;
    }

    private final JsonParser parser;
    private final StringBypassReader bypass;
    private final ProblemList problems;
    private int streamedLine;
    private long drawnBeforeThatLine;

    JsonCursor(JsonParser parser, StringBypassReader bypass, ProblemList problems) {
        this.parser = parser;
        this.bypass = bypass;
        this.problems = problems;
    }

    boolean is(JsonToken token) {
        return parser.hasToken(token);
    }

    /** Returns the current value if it is a string of at most {@code maxLength} chars. */
    @Nullable
    String string(long maxLength) throws IOException {
        return is(JsonToken.VALUE_STRING) && parser.getTextLength() <= maxLength ? parser.getText() : null;
    }

    /** Copies the current string without holding it, for as long as there is room. */
    void streamString(Writer out, BooleanSupplier hasRoom) throws IOException {
        int line = parser.currentLocation().getLineNr();
        if (line != streamedLine) {
            streamedLine = line;
            drawnBeforeThatLine = bypass.drawn();
        }
        bypass.drawInto(out, hasRoom);
        // The parser reads what is left of the string, and throws if that is malformed or far too long.
        if (parser.getTextLength() > 0 && hasRoom.getAsBoolean()) {
            throw new JsonParseException(parser, "Unrecognized character escape");
        }
    }

    /** Returns the line and column of the cursor, in words. */
    String location() {
        JsonLocation at = parser.currentLocation();
        long unseen = at.getLineNr() == streamedLine ? bypass.drawn() - drawnBeforeThatLine : 0;
        return "line " + at.getLineNr() + ", column " + (at.getColumnNr() + unseen);
    }

    /** Returns the current value if it is a whole number, 12.0 included, that a double holds exactly. */
    @Nullable
    Long wholeNumber() throws IOException {
        if (!is(JsonToken.VALUE_NUMBER_INT) && !is(JsonToken.VALUE_NUMBER_FLOAT)) {
            return null;
        }
        double value = parser.getDoubleValue();
        return value == Math.rint(value) && Math.abs(value) < 0x1p53 ? Long.valueOf((long) value) : null;
    }

    /** Returns the current value if it is a number. */
    @Nullable
    BigDecimal decimal() throws IOException {
        try {
            return is(JsonToken.VALUE_NUMBER_INT) || is(JsonToken.VALUE_NUMBER_FLOAT)
                    ? new BigDecimal(parser.getText())
                    : null;
        } catch (NumberFormatException exponentTooLarge) {
            return null;
        }
    }

    void elements(ElementVisitor visitor) throws IOException {
        for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index = Math.max(index, index + 1)) {
            visitor.visit(index);
            parser.skipChildren();
        }
    }

    void members(MemberVisitor visitor) throws IOException {
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            parser.nextToken();
            visitor.visit(name);
            parser.skipChildren();
        }
    }

    /** Visits an object of fixed fields, refusing others and repeats, and returns those visited. Null is absence. */
    Set<String> fields(String pointer, List<String> known, MemberVisitor visitor) throws IOException {
        Set<String> seen = new HashSet<>();
        Set<String> visited = new HashSet<>();
        members(name -> {
            if (!known.contains(name)) {
                problems.add(
                        RequestProblem.UNKNOWN_FIELD,
                        Json.pointer(pointer, name),
                        "There is no field " + quote(name) + ". The fields here are " + String.join(", ", known) + ".");
            } else if (!seen.add(name)) {
                refuseRepeat(pointer, name);
            } else if (!is(JsonToken.VALUE_NULL)) {
                visited.add(name);
                visitor.visit(name);
            }
        });
        return visited;
    }

    void refuseRepeat(String pointer, String name) {
        problems.add(
                RequestProblem.INVALID_JSON,
                Json.pointer(pointer, name),
                "The field " + quote(name) + " is given twice, so it is unclear which counts. Keep one.");
    }
}
