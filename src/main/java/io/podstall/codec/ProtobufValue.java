package io.podstall.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * A cursor over protobuf bytes. It moves from field to field, so a handler must not keep it.
 *
 * <p>protobuf-java's CodedInputStream cannot go back, so each nested message would need its own. On a list of 2,000 pods
 * with JDK 17, that took 5% longer and allocated 9.2 kB a pod instead of 6.5 kB. The library also adds 1.8 MB to the jar.
 */
final class ProtobufValue implements Value {
    static final int VARINT = 0;
    static final int FIXED_64 = 1;
    static final int DELIMITED = 2;
    static final int FIXED_32 = 5;

    /** The end of the year 9999, past which RFC 3339 cannot go. */
    private static final long MAX_SECONDS = 253_402_300_799L;

    private final byte[] bytes;
    private int wireType = DELIMITED;
    private int start;
    private int end;
    private long varint;
    private Instant lastTime = Times.UNKNOWN;

    ProtobufValue(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
    }

    @Override
    public ProtobufValue copy() {
        expect(DELIMITED);
        return new ProtobufValue(bytes, start, end);
    }

    /** What follows the prefix, which must be there. */
    ProtobufValue after(byte[] prefix) {
        if (end - start < prefix.length
                || !Arrays.equals(bytes, start, start + prefix.length, prefix, 0, prefix.length)) {
            throw new MalformedException("not a Kubernetes protobuf object");
        }
        return new ProtobufValue(bytes, start + prefix.length, end);
    }

    @Override
    public String text() {
        expect(DELIMITED);
        return start == end ? "" : new String(bytes, start, end - start, UTF_8);
    }

    @Override
    public String quantity() {
        String text = "";
        for (int limit = enter(); end < limit; ) {
            text = nextField(limit) == 1 ? text() : text;
        }
        return text;
    }

    @Override
    public String intOrString() {
        long count = 0;
        String text = "";
        for (int limit = enter(); end < limit; ) {
            long number = nextField(limit);
            if (number == 2) {
                count = number();
            } else if (number == 3) {
                text = text();
            }
        }
        return text.isEmpty() ? Long.toString(count) : text;
    }

    @Override
    public long number() {
        expect(VARINT);
        return varint;
    }

    @Override
    public boolean flag() {
        return number() != 0;
    }

    @Override
    public Instant time() {
        long seconds = 0;
        long nanos = 0;
        for (int limit = enter(); end < limit; ) {
            long number = nextField(limit);
            if (number == 1) {
                seconds = number();
            } else if (number == 2) {
                nanos = number();
            }
        }
        if (seconds <= 0) {
            return Times.UNKNOWN;
        }
        if (seconds > MAX_SECONDS || nanos < 0 || nanos > 999_999_999) {
            throw new MalformedException("a time is out of range");
        }
        // The times of one object are often equal, and sharing them saves memory for as long as it is held.
        if (seconds != lastTime.getEpochSecond() || nanos != lastTime.getNano()) {
            lastTime = Instant.ofEpochSecond(seconds, nanos);
        }
        return lastTime;
    }

    @Override
    public <T> T read(Schema<T> schema, T target) {
        int first = start;
        for (int limit = enter(); end < limit; ) {
            Schema.Field<T> field = schema.byNumber(nextField(limit));
            if (field != null) {
                int fieldEnd = end;
                field.handler().read(target, this);
                end = fieldEnd;
            }
        }
        // Back on the whole message, as a copy may have several readers.
        start = first;
        wireType = DELIMITED;
        return target;
    }

    @Override
    public <T> void readEntries(Schema<T> keys, T target) {
        Schema.Field<T> wanted = null;
        for (int limit = enter(); end < limit; ) {
            long number = nextField(limit);
            if (number == 1) {
                expect(DELIMITED);
                wanted = keys.byName(bytes, start, end);
            } else if (number == 2 && wanted != null) {
                wanted.handler().read(target, this);
            }
        }
    }

    /** In protobuf a map is a repeated field, so this value is one entry. */
    @Override
    public void forEachEntry(BiConsumer<String, Value> onEntry) {
        String key = "";
        for (int limit = enter(); end < limit; ) {
            long number = nextField(limit);
            if (number == 1) {
                key = symbol();
            } else if (number == 2) {
                onEntry.accept(key, this);
            }
        }
    }

    @Override
    public Tree asTree() {
        throw new MalformedException("a custom resource came as protobuf");
    }

    @Override
    public boolean mentions(String key) {
        expect(DELIMITED);
        // The message wraps JSON, which is searched without being parsed.
        return new String(bytes, start, end - start, ISO_8859_1).contains('"' + key + '"');
    }

    /** Moves to just before this message's first field, and returns where the message ends. */
    private int enter() {
        expect(DELIMITED);
        int limit = end;
        end = start;
        return limit;
    }

    /** Moves to the field that begins where the current one ends, and returns its number. */
    private long nextField(int limit) {
        long tag = readVarint(limit);
        wireType = (int) (tag & 7);
        switch (wireType) {
            case VARINT -> varint = readVarint(limit);
            case DELIMITED -> take(readVarint(limit), limit);
            case FIXED_64 -> take(8, limit);
            case FIXED_32 -> take(4, limit);
            default -> throw new MalformedException("unknown protobuf wire type " + wireType);
        }
        return tag >>> 3;
    }

    private void take(long length, int limit) {
        if (length < 0 || length > limit - end) {
            throw new MalformedException("a protobuf field runs past the end of its message");
        }
        start = end;
        end += (int) length;
    }

    private long readVarint(int limit) {
        long result = 0;
        for (int shift = 0; shift < Long.SIZE && end < limit; shift += 7) {
            byte next = bytes[end++];
            result |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return result;
            }
        }
        throw new MalformedException("a protobuf number does not end");
    }

    private void expect(int wanted) {
        if (wireType != wanted) {
            throw new MalformedException("a protobuf field has wire type " + wireType + ", not " + wanted);
        }
    }
}
