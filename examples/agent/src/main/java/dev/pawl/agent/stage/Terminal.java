package dev.pawl.agent.stage;

/** Prints text that a model or an endpoint may have written. */
final class Terminal {
    private Terminal() {}

    static void say(String line) {
        System.out.println(escape(line));
    }

    /** Spells out what could move the cursor, forge a line or reverse the text. */
    static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(c -> escaped.append(spell(c)));
        return escaped.toString();
    }

    private static String spell(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                c == '\n' ? "\\n" : String.format("\\u%04x", c);
            default -> Character.toString(c);
        };
    }
}
