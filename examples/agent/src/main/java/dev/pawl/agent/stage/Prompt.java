package dev.pawl.agent.stage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pawl.agent.Json;
import dev.pawl.agent.Ticket;
import java.util.ArrayList;
import java.util.List;

/** What a server can tell from a request for a completion. {@code results} are those of the last turn's tools. */
record Prompt(String ticketId, int turn, List<String> results) {
    static Prompt parse(String request) {
        String ticketId = "no ticket";
        int turn = 1;
        List<String> results = new ArrayList<>();
        for (JsonNode message : Json.parseOrMissing(request).path("messages")) {
            String text = message.path("content").asText();
            switch (message.path("role").asText()) {
                case "user" ->
                    ticketId = Tickets.ALL.stream()
                            .filter(ticket -> ticket.text().equals(text))
                            .map(Ticket::id)
                            .findFirst()
                            .orElse(ticketId);
                case "assistant" -> {
                    turn++;
                    results.clear();
                }
                case "tool" -> results.add(text);
                default -> {}
            }
        }
        return new Prompt(ticketId, turn, results);
    }

    /** Names the completion, whatever its request's bytes are. */
    String name() {
        return ticketId + " turn " + turn;
    }
}
