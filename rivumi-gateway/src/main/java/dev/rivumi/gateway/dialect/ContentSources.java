package dev.rivumi.gateway.dialect;

import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.http.Refusal;
import java.util.Set;

/**
 * Checks where the parts of one request's content come from, and adds up the media that they carry inline. It looks at
 * a part's keys and not its type, since compatible servers add types of their own, such as {@code video_url}.
 */
final class ContentSources {
    private long inlineBytes;
    private int inlineCount;

    /** The size of the inline media, which costs far fewer tokens than text of its size. */
    long inlineBytes() {
        return inlineBytes;
    }

    int inlineCount() {
        return inlineCount;
    }

    /** Checks a message's content or a tool's output. */
    void checkAll(RequestValue content) throws Refusal {
        for (RequestValue part : content.objects()) {
            check(part);
            checkAll(part.get("content"));
        }
    }

    /** Checks one part, but not the content nested in it. */
    void check(RequestValue part) throws Refusal {
        checkCacheControl(part);
        checkReferences(part);
        checkReferences(part.get("file"));
        checkData(part.get("input_audio").get("data"));
        checkSource(part.get("source"));
    }

    /** Checks the result of a tool that the provider ran. URLs in it are labels, but a document in it has a source. */
    void checkHostedResult(RequestValue holder) throws Refusal {
        for (RequestValue part : holder.get("content").objects()) {
            checkSource(part.get("source"));
            checkHostedResult(part);
        }
    }

    static void checkCacheControl(RequestValue holder) throws Refusal {
        holder.get("cache_control").get("ttl").unlessOneOf(Set.of("5m"), SideDoor.PRICING, "a long-lived cache write");
    }

    private void checkSource(RequestValue source) throws Refusal {
        // In a search result the source is a mere label.
        if (!source.isPresent() || source.isText()) {
            return;
        }
        switch (source.type()) {
            case "base64" -> checkData(source.get("data"));
            case "text", "content" -> checkAll(source.get("content"));
            case "file" -> source.needs(SideDoor.FILE_IDS, "a stored file");
            default -> source.needs(SideDoor.URL_SOURCES, "a source that the provider would fetch");
        }
        checkReferences(source);
    }

    private void checkReferences(RequestValue holder) throws Refusal {
        holder.get("file_id").ifPresentNeeds(SideDoor.FILE_IDS, "a stored file");
        checkData(holder.get("file_data"));
        for (RequestValue url : holder.endingIn("url")) {
            if (url.isText()) {
                checkUrl(url);
            } else {
                checkReferences(url);
            }
        }
    }

    private void checkUrl(RequestValue url) throws Refusal {
        if (url.text().startsWith("data:")) {
            addInline(url.text());
        } else {
            url.needs(SideDoor.URL_SOURCES, "a URL that the provider would fetch");
        }
    }

    /** Some compatible servers take a URL where base64 belongs. Base64 has no colon. */
    private void checkData(RequestValue data) throws Refusal {
        if (data.text().indexOf(':') >= 0) {
            checkUrl(data);
        } else if (data.isPresent()) {
            addInline(data.text());
        }
    }

    private void addInline(String data) {
        inlineBytes += data.length();
        inlineCount++;
    }
}
