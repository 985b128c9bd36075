package io.podstall.cli;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import io.podstall.codec.Json;
import io.podstall.model.util.Redaction;
import io.podstall.model.util.Text;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One line for each entry, whatever text from the cluster it holds. Logback's own encoders cannot mask each field's credentials. */
final class LogLayout extends LayoutBase<ILoggingEvent> {
    enum Format {
        TEXT,
        JSON
    }

    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w./:@\\[\\]-]+");

    private final Format format;

    LogLayout(Format format) {
        this.format = format;
    }

    @Override
    public String doLayout(ILoggingEvent entry) {
        Map<String, String> fields = new LinkedHashMap<>();
        if (entry.getKeyValuePairs() != null) {
            entry.getKeyValuePairs().forEach(pair -> fields.put(pair.key, Redaction.mask(String.valueOf(pair.value))));
        }
        if (entry.getThrowableProxy() != null) {
            fields.put("error", Redaction.mask(ThrowableProxyUtil.asString(entry.getThrowableProxy())));
        }
        String message = Redaction.mask(entry.getFormattedMessage());
        String time = entry.getInstant().truncatedTo(ChronoUnit.MILLIS).toString();
        if (format == Format.JSON) {
            Map<String, @Nullable Object> line =
                    Json.object("time", time, "level", entry.getLevel().toString(), "message", message);
            line.putAll(fields);
            return Json.compact(line) + "\n";
        }
        StringBuilder line =
                new StringBuilder(column(time, 24) + column(entry.getLevel().toString(), 5) + message);
        fields.forEach((key, value) -> line.append(' ').append(key).append('=').append(quoted(value)));
        return Text.printable(line.toString()) + "\n";
    }

    private static String column(String text, int width) {
        return text + " ".repeat(Math.max(0, width - text.length()) + 1);
    }

    private static String quoted(String value) {
        return NEEDS_NO_QUOTES.matcher(value).matches()
                ? value
                : '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
