package dev.pawl.contract;

import static dev.pawl.contract.Calls.quickRetries;
import static dev.pawl.contract.Calls.thrownBy;
import static dev.pawl.contract.Waiting.failureOf;
import static dev.pawl.contract.Waiting.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pawl.Action;
import dev.pawl.ActionStatus;
import dev.pawl.Codec;
import dev.pawl.DurableCallable;
import dev.pawl.RunnerContext;
import dev.pawl.TypeRef;
import dev.pawl.UnrecordableResultException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class ValueTest extends RuntimeFixture {
    @Test
    void commonTypesAreTheSameOnTheFirstRunAndOnReplay() throws Exception {
        List<Object> values = List.of(
                "",
                "snow ☃ \0 😀",
                Long.MIN_VALUE,
                0.1,
                Double.NaN,
                true,
                new BigDecimal("10.50"),
                new UUID(1, 2),
                TimeUnit.DAYS,
                Instant.ofEpochSecond(1_700_000_000, 123_456_789),
                Duration.ofNanos(1_000_000_001),
                LocalDate.of(2024, 2, 29),
                OffsetDateTime.parse("2024-03-01T10:15:30+05:30"),
                ZonedDateTime.parse("2024-07-01T10:15:30+02:00[Europe/Paris]"),
                new byte[] {0, -1, 127},
                new Quote("a", 3));

        List<List<Object>> runs = firstRunAndReplay(ctx -> {
            List<Object> seen = new ArrayList<>();
            for (Object value : values) {
                seen.add(record(ctx, "value-" + seen.size(), value.getClass(), value));
            }
            return seen;
        });

        assertThat(runs).allSatisfy(seen -> assertThat(seen).containsExactlyElementsOf(values));
        assertThat(runtime.stats().replayed()).isEqualTo(values.size());
    }

    @Test
    void nullAndVoidAreRecordedLikeAnyValue() throws Exception {
        List<List<Object>> runs = firstRunAndReplay(ctx -> Arrays.asList(
                ctx.durableExecute(DurableCallable.ofVoid("void", () -> effects.add("void"))),
                ctx.durableExecute(DurableCallable.of("null", Quote.class, () -> {
                    effects.add("null");
                    return null;
                }))));

        assertThat(runs).allSatisfy(seen -> assertThat(seen).containsExactly(null, null));
        assertThat(effects.all()).containsExactly("void", "null");
    }

    @Test
    void genericResultKeepsItsElementTypes() throws Exception {
        Map<String, List<Optional<Quote>>> quotes =
                Map.of("books", List.of(Optional.of(new Quote("a", 3)), Optional.empty()));
        TypeRef<Map<String, List<Optional<Quote>>>> type = new TypeRef<Map<String, List<Optional<Quote>>>>() {};

        assertThat(firstRunAndReplay(ctx -> ctx.durableExecute(DurableCallable.of("quotes", type, () -> quotes))))
                .containsExactly(quotes, quotes);
    }

    @Test
    void actionGetsADecodedCopyOfItsInputAndTheCallerOfItsResult() throws Exception {
        TypeRef<List<Quote>> type = new TypeRef<List<Quote>>() {};
        List<Quote> input = List.of(new Quote("a", 3));
        AtomicReference<List<Quote>> inAction = new AtomicReference<>();
        Action<List<Quote>, List<Quote>> echo = Action.of("echo", type, type, (ctx, quotes) -> {
            inAction.set(quotes);
            return quotes;
        });
        open(echo);

        assertThat(get(runtime.submit(echo, REQUEST, input))).isEqualTo(input).isNotSameAs(inAction.get());
        assertThat(inAction.get()).isNotSameAs(input);
        assertThat(get(runtime.submit(echo, "null", null))).isNull();
    }

    @Test
    void firstRunAlreadySeesWhatALossyCodecKeeps() throws Exception {
        options.codec(new Codec() {
            @Override
            public byte[] encode(Object value, Type type) {
                return (value instanceof Double ? Long.toString(Math.round((Double) value)) : (String) value)
                        .getBytes(UTF_8);
            }

            @Override
            public Object decode(byte[] bytes, Type type) {
                String text = new String(bytes, UTF_8);
                return type.equals(Double.class) ? Double.valueOf(text) : text;
            }
        });

        assertThat(firstRunAndReplay(ctx -> record(ctx, "pi", Double.class, Math.PI)))
                .containsExactly(3.0, 3.0);
    }

    @Test
    void resultThatCannotBeEncodedIsARecordedFailureWithOneEffect() throws Exception {
        DurableCallable<Unencodable> call = DurableCallable.of("pay", Unencodable.class, () -> {
                    effects.add("pay");
                    return new Unencodable();
                })
                .withRetryPolicy(quickRetries(3));

        List<Exception> runs = firstRunAndReplay(ctx -> thrownBy(() -> ctx.durableExecute(call)));

        assertThat(runs)
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(UnrecordableResultException.class)
                        .hasMessageContaining("pay"));
        assertThat(effects.all()).containsExactly("pay");
    }

    @Test
    void actionResultThatCannotBeEncodedFailsTheAction() throws Exception {
        Action<String, Unencodable> action =
                Action.of("odd", String.class, Unencodable.class, (ctx, input) -> new Unencodable());
        open(action);

        assertThat(failureOf(runtime.submit(action, REQUEST, ""))).isInstanceOf(UnrecordableResultException.class);
        assertThat(runtime.status(action, REQUEST).map(ActionStatus::state)).contains(ActionStatus.State.FAILED);
    }

    @Test
    void inputThatCannotBeEncodedIsRefused() {
        Action<Unencodable, Void> action = Action.ofVoid("odd", Unencodable.class, (ctx, input) -> {});
        open(action);

        assertThatIllegalArgumentException().isThrownBy(() -> accept(action, REQUEST, new Unencodable()));
        assertThat(runtime.status(action, REQUEST)).isEmpty();
    }

    @Test
    void classNameInAValueIsOnlyData() throws Exception {
        Map<String, String> hint = Map.of("@class", Quote.class.getName());

        assertThat(firstRunAndReplay(ctx -> record(ctx, "untyped", Object.class, hint)))
                .containsExactly(hint, hint);
    }

    @Test
    void actionSurvivesJavaSerializationWithItsGenericTypes() throws Exception {
        TypeRef<List<Quote>> type = new TypeRef<List<Quote>>() {};
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(Action.of("first", type, TypeRef.of(Quote.class), (ctx, quotes) -> quotes.get(0)));
        }

        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            @SuppressWarnings("unchecked") // It was written with these types just above.
            Action<List<Quote>, Quote> copy = (Action<List<Quote>, Quote>) in.readObject();
            open(copy);
            assertThat(get(runtime.submit(copy, REQUEST, List.of(new Quote("a", 3)))))
                    .isEqualTo(new Quote("a", 3));
        }
    }

    private static <T> T record(RunnerContext ctx, String id, Class<T> type, Object value) throws Exception {
        return ctx.durableExecute(DurableCallable.of(id, type, () -> type.cast(value)));
    }

    /** JSON has no way to write a cycle. */
    static final class Unencodable {
        public final List<Unencodable> cycle = List.of(this);
    }
}
