package dev.pawl.agent;

/** What the model asks for, as it wrote it: the id may repeat, the tool may not exist, the arguments may not be JSON. */
public record ToolCall(String id, String name, String arguments) {}
