package io.podstall.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.model.util.Redaction;
import io.podstall.model.util.Text;
import java.time.Duration;

/** The API server's account of a failure. */
public record ApiStatus(int code, String message, Duration retryAfter) {
    private static final Schema<Fields> DETAILS =
            new Schema<Fields>().field(5, "retryAfterSeconds", (status, value) -> status.retryAfter = value.number());

    private static final Schema<Fields> SCHEMA = new Schema<Fields>()
            .field(3, "message", (status, value) -> status.message = value.message())
            .nested(5, "details", DETAILS)
            .field(6, "code", (status, value) -> status.code = value.number());

    private static final class Fields {
        String message = "";
        long code;
        long retryAfter;
    }

    static ApiStatus read(Value value) {
        Fields fields = value.read(SCHEMA, new Fields());
        return new ApiStatus((int) fields.code, fields.message, Duration.ofSeconds(fields.retryAfter));
    }

    /** The message in the body of a failed response, which a proxy may have written in plain text. */
    public static String messageIn(byte[] body) {
        try {
            return read(ProtobufWire.unwrap(new ProtobufValue(body, 0, body.length)))
                    .message();
        } catch (MalformedException notProtobuf) {
            String text = new String(body, UTF_8).strip();
            try {
                return read(Json.parse(text).asValue()).message();
            } catch (MalformedException notJson) {
                return Text.clip(Redaction.mask(text), 200);
            }
        }
    }
}
