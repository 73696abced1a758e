package dev.pawl.agent;

import java.util.List;

/** One entry of a conversation. The journal holds these plain records, so a new client library can still read it. */
public sealed interface Message {
    record Instructions(String text) implements Message {}

    record Question(String text) implements Message {}

    /** What the model says. Without tool calls, it is the final answer. */
    record Reply(String text, List<ToolCall> toolCalls) implements Message {}

    record ToolResult(String toolCallId, String text) implements Message {}
}
