package dev.rivumi.agent;

/**
 * One of the {@link SandboxTools}, as a model is told of it.
 *
 * @param name what the model calls it by
 * @param description what it does
 * @param inputSchema the JSON Schema of its arguments
 */
public record ToolDefinition(String name, String description, String inputSchema) {}
