package io.podstall.codec;

import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Kubernetes' protobuf framing: a magic prefix and an envelope around each object, and a length before each frame. */
final class ProtobufWire extends Wire {
    /** Ten times the 1.5 MiB that etcd stores by default. */
    static final int MAX_OBJECT_BYTES = 16 << 20;

    private static final byte[] MAGIC = {'k', '8', 's', 0};
    private static final int BUFFER_BYTES = 32 << 10;

    private static final Schema<Frame> RAW_EXTENSION = new Schema<Frame>().field(1, "raw", Frame::keep);
    private static final Schema<Frame> ENVELOPE = new Schema<Frame>().field(2, "raw", Frame::keep);
    private static final Schema<Frame> WATCH_EVENT = new Schema<Frame>()
            .field(1, "type", (frame, value) -> frame.type = value.text())
            .nested(2, "object", RAW_EXTENSION);

    private final InputStream body;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private long position;

    private static final class Frame {
        String type = "";
        private @Nullable ProtobufValue raw;

        void keep(Value value) {
            raw = ((ProtobufValue) value).copy();
        }

        ProtobufValue raw() {
            if (raw == null) {
                throw new MalformedException("it holds no object");
            }
            return raw;
        }
    }

    ProtobufWire(Decoders decoders, ResourceKind kind, InputStream body) {
        super(decoders, kind);
        this.body = body;
    }

    static ProtobufValue unwrap(ProtobufValue prefixed) {
        return prefixed.after(MAGIC).read(ENVELOPE, new Frame()).raw();
    }

    @Override
    public Page readPage(Consumer<Change> onItem) throws IOException {
        take(MAGIC.length).after(MAGIC);
        long tag = varint();
        for (; tag != delimited(2); tag = varint()) {
            skipField(tag);
        }
        long length = varint();
        long end = position + length;
        ListMeta meta = new ListMeta();
        while (position < end) {
            tag = varint();
            if (tag == delimited(1)) {
                take(varint()).read(LIST_META, meta);
            } else if (tag == delimited(2)) {
                onItem.accept(decoders.decode(kind, take(varint()), false).change());
            } else {
                skipField(tag);
            }
        }
        if (position != end) {
            throw new MalformedException("an item runs past the end of its list");
        }
        return meta.build();
    }

    @Override
    public @Nullable WatchEvent nextEvent() throws IOException {
        int first = body.read();
        if (first < 0) {
            return null;
        }
        ProtobufValue bytes = take((long) first << 24 | nextByte() << 16 | nextByte() << 8 | nextByte());
        try {
            Frame frame = bytes.read(WATCH_EVENT, new Frame());
            return event(frame.type, unwrap(frame.raw()));
        } catch (MalformedException e) {
            return unreadable(e);
        }
    }

    private static long delimited(int number) {
        return (long) number << 3 | ProtobufValue.DELIMITED;
    }

    private void skipField(long tag) throws IOException {
        switch ((int) (tag & 7)) {
            case ProtobufValue.VARINT -> varint();
            case ProtobufValue.DELIMITED -> take(varint());
            case ProtobufValue.FIXED_64 -> take(8);
            case ProtobufValue.FIXED_32 -> take(4);
            default -> throw new MalformedException("unknown protobuf wire type " + (tag & 7));
        }
    }

    /** The next bytes, valid until the next call. */
    private ProtobufValue take(long length) throws IOException {
        if (length < 0 || length > MAX_OBJECT_BYTES) {
            throw new MalformedException(
                    "an object of " + Long.toUnsignedString(length) + " bytes is over the limit of 16 MiB");
        }
        int size = (int) length;
        byte[] bytes = size <= buffer.length ? buffer : new byte[size];
        if (body.readNBytes(bytes, 0, size) < size) {
            throw cutShort();
        }
        position += size;
        return new ProtobufValue(bytes, 0, size);
    }

    private long varint() throws IOException {
        long result = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = nextByte();
            result |= (next & 0x7fL) << shift;
            if (next < 0x80) {
                return result;
            }
        }
        throw new MalformedException("a protobuf number does not end");
    }

    private int nextByte() throws IOException {
        int next = body.read();
        if (next < 0) {
            throw cutShort();
        }
        position++;
        return next;
    }

    private static EOFException cutShort() {
        return new EOFException("the stream ended in the middle of an object");
    }
}
