package dev.pawl.demo.stage;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.pawl.demo.Order;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Reads orders from JSON Lines. Each line has an {@code id} and an {@code amount}; other fields are ignored. An order
 * that is repeated counts once, as it would if it were submitted twice.
 */
final class OrderFile {
    static final String EXAMPLE = "{\"id\": \"order-1\", \"amount\": 24.00}";

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();
    private static final Pattern ID = Pattern.compile("[^\\p{Cc}\\p{Cs}]{1,200}");
    private static final BigDecimal MAX_AMOUNT = new BigDecimal("1000000000");
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final String UNDECODABLE = "\uFFFD";

    private record Numbered(int line, Order order) {}

    private OrderFile() {}

    static List<Order> bundled() throws IOException, OrderFileException {
        try (InputStream in = Objects.requireNonNull(OrderFile.class.getResourceAsStream("orders.jsonl"))) {
            return parse("orders.jsonl", in.readAllBytes());
        }
    }

    static List<Order> read(Path file) throws OrderFileException {
        try {
            return parse(file.toString(), Files.readAllBytes(file));
        } catch (NoSuchFileException e) {
            throw new OrderFileException(file + ": no such file");
        } catch (AccessDeniedException e) {
            throw new OrderFileException(file + ": permission denied");
        } catch (IOException e) {
            throw new OrderFileException(file + ": " + e.getMessage());
        }
    }

    static List<Order> parse(String name, byte[] content) throws OrderFileException {
        List<Order> orders = new ArrayList<>();
        Map<String, Numbered> firstById = new HashMap<>();
        int number = 0;
        for (String text : decode(content).lines().toList()) {
            number++;
            // Files that were joined have a mark at the start of each part.
            String line = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
            if (line.isBlank()) {
                continue;
            }
            try {
                Order order = parseLine(line);
                Numbered first = firstById.putIfAbsent(order.id(), new Numbered(number, order));
                if (first == null) {
                    orders.add(order);
                } else if (!first.order().equals(order)) {
                    throw new OrderFileException(
                            "the id \"" + order.id() + "\" is also on line " + first.line() + ", with another amount");
                }
            } catch (OrderFileException e) {
                throw new OrderFileException(name + ", line " + number + ": " + e.getMessage());
            }
        }
        if (orders.isEmpty()) {
            throw new OrderFileException(name + " has no orders. Write one on each line, such as " + EXAMPLE);
        }
        return orders;
    }

    /** Windows PowerShell writes UTF-16, with a byte-order mark. */
    private static String decode(byte[] content) {
        int start = content.length < 2 ? 0 : (content[0] & 0xFF) << 8 | (content[1] & 0xFF);
        boolean utf16 = start == 0xFEFF || start == 0xFFFE;
        return new String(content, utf16 ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
    }

    private static Order parseLine(String line) throws OrderFileException {
        if (line.contains(UNDECODABLE) || line.contains("\0")) {
            throw new OrderFileException("this is not UTF-8 text. Save the file as UTF-8");
        }
        JsonNode json;
        try {
            json = JSON.readTree(line);
        } catch (JsonProcessingException e) {
            String where = e.getLocation() == null
                    ? ""
                    : " near column " + e.getLocation().getColumnNr();
            throw new OrderFileException("bad JSON" + where + ". Each line must be one order, such as " + EXAMPLE);
        }
        if (!json.isObject()) {
            throw new OrderFileException("each line must be one order, such as " + EXAMPLE);
        }
        return new Order(id(field(json, "id")), cents(field(json, "amount")));
    }

    private static JsonNode field(JsonNode order, String name) throws OrderFileException {
        if (!order.hasNonNull(name)) {
            throw new OrderFileException("\"" + name + "\" is missing. An order looks like " + EXAMPLE);
        }
        return order.get(name);
    }

    private static String id(JsonNode id) throws OrderFileException {
        String text = id.isTextual() || id.isIntegralNumber() ? id.asText() : "";
        if (text.isBlank() || !ID.matcher(text).matches()) {
            throw new OrderFileException("\"id\" must be a whole number, or text of 1 to 200 printable characters");
        }
        return text;
    }

    private static long cents(JsonNode amount) throws OrderFileException {
        BigDecimal value = amount.isNumber() ? amount.decimalValue().stripTrailingZeros() : BigDecimal.ZERO;
        if (value.signum() <= 0 || value.compareTo(MAX_AMOUNT) > 0 || value.scale() > 2) {
            throw new OrderFileException("\"amount\" must be a number from 0.01 to " + MAX_AMOUNT
                    + " with at most two decimals, not " + amount);
        }
        return value.movePointRight(2).longValueExact();
    }
}
