package dev.rivumi.sse;

import com.fasterxml.jackson.databind.node.TextNode;

/** The events of a file stream, as Cloudflare's server writes them. */
final class FileStreams {
    private FileStreams() {}

    static String metadata(long size, boolean binary) {
        return event("{'type':'metadata','mimeType':'x/y','size':" + size + ",'isBinary':" + binary + ",'encoding':'"
                + (binary ? "base64" : "utf-8") + "'}");
    }

    static String chunk(String data) {
        return "data: {\"type\":\"chunk\",\"data\":" + new TextNode(data) + "}\n\n";
    }

    static String complete(long bytesRead) {
        return event("{'type':'complete','bytesRead':" + bytesRead + "}");
    }

    /** Takes JSON with apostrophes for quotes. */
    static String event(String json) {
        return "data: " + json.replace('\'', '"') + "\n\n";
    }
}
