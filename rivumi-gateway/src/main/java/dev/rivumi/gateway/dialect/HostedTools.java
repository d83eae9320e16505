package dev.rivumi.gateway.dialect;

import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.http.Refusal;

/** Names the side door of a tool that the agent does not run itself. */
final class HostedTools {
    private HostedTools() {}

    static void check(RequestValue tool) throws Refusal {
        String type = tool.type();
        tool.needs(doorOf(type), "the provider-side tool " + Refusal.quote(type));
    }

    private static SideDoor doorOf(String type) {
        if (type.startsWith("mcp")) {
            return SideDoor.REMOTE_MCP;
        }
        if (type.startsWith("image_generation") || type.startsWith("advisor")) {
            return SideDoor.OTHER_MODELS;
        }
        return type.startsWith("file_search") ? SideDoor.FILE_IDS : SideDoor.HOSTED_TOOLS;
    }
}
