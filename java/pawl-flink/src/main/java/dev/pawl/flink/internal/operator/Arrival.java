package dev.pawl.flink.internal.operator;

import dev.pawl.flink.internal.log.Formats;
import dev.pawl.internal.wire.WireReader;
import dev.pawl.internal.wire.WireWriter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.OptionalLong;
import java.util.UUID;

/** A record as it is stored, in its key's queue and as its action's input. */
final class Arrival {
    final String requestId;
    /** Empty where the request id identifies the record. */
    final String digest;

    final OptionalLong timestamp;
    final byte[] value;

    private Arrival(String requestId, String digest, OptionalLong timestamp, byte[] value) {
        this.requestId = requestId;
        this.digest = digest;
        this.timestamp = timestamp;
        this.value = value;
    }

    static Arrival byRequestId(String requestId, OptionalLong timestamp, byte[] value) {
        return new Arrival(requestId, "", timestamp, value);
    }

    static Arrival byContent(OptionalLong timestamp, byte[] value) {
        try {
            String digest = Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(value));
            return new Arrival(UUID.randomUUID().toString(), digest, timestamp, value);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }

    /** Returns what a replay of the record has in common with it. */
    static String identity(String requestId, String digest) {
        return digest.isEmpty() ? "id " + requestId : "content " + digest;
    }

    static Arrival read(WireReader in) {
        return new Arrival(
                in.text(), in.text(), in.flag() ? OptionalLong.of(in.u64()) : OptionalLong.empty(), in.bytes());
    }

    String identity() {
        return identity(requestId, digest);
    }

    WireWriter encode() {
        WireWriter out = Formats.writer().text(requestId).text(digest).flag(timestamp.isPresent());
        timestamp.ifPresent(out::u64);
        return out.bytes(value);
    }
}
