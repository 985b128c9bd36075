package io.podstall.codec;

import io.podstall.model.objects.Event;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;

/** A core/v1 Event. The aliases are the names in events.k8s.io, which only files bring. */
public final class EventDecoder extends ObjectDecoder {
    private static final Schema<EventDecoder> ABOUT = new Schema<EventDecoder>()
            .field(1, "kind", (event, value) -> event.aboutKind = value.symbol())
            .field(2, "namespace", (event, value) -> event.aboutNamespace = value.symbol())
            .field(3, "name", (event, value) -> event.aboutName = value.text())
            .field(4, "uid", (event, value) -> event.aboutUid = value.text())
            .field(7, "fieldPath", (event, value) -> event.fieldPath = value.text());

    private static final Schema<EventDecoder> SERIES = new Schema<EventDecoder>()
            .field(1, "count", (event, value) -> event.seriesCount = value.number())
            .field(2, "lastObservedTime", (event, value) -> event.lastObserved = value.time());

    private static final Schema<EventDecoder> SCHEMA = new Schema<EventDecoder>()
            .nested(1, "metadata", metadata())
            .nested(2, "involvedObject", ABOUT)
            .alias("regarding")
            .field(3, "reason", (event, value) -> event.reason = value.symbol())
            .field(4, "message", (event, value) -> event.message = value.message())
            .alias("note")
            .field(6, "firstTimestamp", (event, value) -> event.first = value.time())
            .alias("deprecatedFirstTimestamp")
            .field(7, "lastTimestamp", (event, value) -> event.last = value.time())
            .alias("deprecatedLastTimestamp")
            .field(8, "count", (event, value) -> event.count = value.number())
            .alias("deprecatedCount")
            .field(10, "eventTime", (event, value) -> event.eventTime = value.time())
            .nested(11, "series", SERIES)
            .field(14, "reportingComponent", (event, value) -> event.reporter = value.symbol())
            .alias("reportingController");

    private String aboutKind = "";
    private String aboutNamespace = "";
    private String aboutName = "";
    private String aboutUid = "";
    private String fieldPath = "";
    private String reporter = "";
    private String reason = "";
    private String message = "";
    private Instant first = Times.UNKNOWN;
    private Instant last = Times.UNKNOWN;
    private Instant eventTime = Times.UNKNOWN;
    private Instant lastObserved = Times.UNKNOWN;
    private long count;
    private long seriesCount;

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Event build() {
        Instant happened = Times.orElse(eventTime, createdAt);
        Instant lastSeen = Times.orElse(lastObserved, Times.orElse(last, Times.orElse(happened, first)));
        Instant firstSeen = Times.earliest(lastSeen, Times.orElse(first, Times.orElse(happened, lastSeen)));
        String where = aboutNamespace.isEmpty() ? namespace : aboutNamespace;
        return new Event(
                name.isEmpty() ? reason + ": " + message : name,
                new Subject(aboutKind, where, aboutName, uidOrName(aboutUid, where, aboutName)),
                container(),
                reporter,
                reason,
                message,
                firstSeen,
                lastSeen,
                (int) Math.min(Integer.MAX_VALUE, Math.max(1, seriesCount > 0 ? seriesCount : count)));
    }

    /** The name in a path such as spec.initContainers{name}. */
    private String container() {
        int open = fieldPath.indexOf('{');
        return open >= 0 && fieldPath.endsWith("}")
                ? fieldPath.substring(open + 1, fieldPath.length() - 1).intern()
                : "";
    }
}
