package dev.rivumi.cli.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import java.util.function.Function;

/** A tool for the client. The SDK checks the arguments against the schema before the action gets them. */
record McpTool(String name, String description, String inputSchema, Function<JsonNode, CallToolResult> action) {}
