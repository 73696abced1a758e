package dev.pawl.agent;

import java.util.Map;

/** What the model is told about a tool. {@code parameters} is a JSON schema. */
public record Tool(String name, String description, Map<String, Object> parameters) {}
