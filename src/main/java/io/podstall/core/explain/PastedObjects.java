package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElseGet;

import io.podstall.codec.MalformedException;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of a text, each of which may be spoken of in several places. */
final class PastedObjects {
    private static final int MAX_OBJECTS = 20_000;
    private static final int MAX_EVENTS = 50_000;
    private static final int MAX_EVENT_MEBIBYTES = 8;
    private static final int MAX_FIELD_BYTES = 4 << 20;
    private static final int FIELD_OVERHEAD = 100;

    private final List<PastedObject> all = new ArrayList<>();

    /** The latest under each name, with its namespace and without. */
    private final Map<Subject, PastedObject> known = new HashMap<>();

    /** The rows of pods that are well, by name. They are too many to be objects, and void the old Events of theirs. */
    private final Map<String, PodRow> well = new HashMap<>();

    private final Clues clues;
    private long fieldBytes;
    private boolean sawAny;
    private int events;
    private long eventBytes;

    PastedObjects(Clues clues) {
        this.clues = clues;
    }

    List<PastedObject> all() {
        return all;
    }

    boolean isEmpty() {
        return !sawAny;
    }

    PastedObject named(Subject subject) {
        return requireNonNullElseGet(find(subject), () -> add(withItsRow(new PastedObject(subject))));
    }

    private PastedObject withItsRow(PastedObject object) {
        PodRow row = object.is(ResourceKind.POD) ? well.get(object.subject.name()) : null;
        object.row = row != null
                        && (row.subject().namespace().isEmpty()
                                || object.subject.namespace().isEmpty()
                                || row.subject().namespace().equals(object.subject.namespace()))
                ? row
                : null;
        return object;
    }

    /** Throws {@link MalformedException} once too much is held. Only the latest Events of each object are. */
    void add(PastedObject object, EventRow row) {
        if (object.rows.size() < PastedObject.MAX_ROWS) {
            events++;
            eventBytes += Text.bytesHeld(row.message());
        }
        if (events > MAX_EVENTS || eventBytes > MAX_EVENT_MEBIBYTES << 20) {
            throw new MalformedException("its Events are over the limit of " + MAX_EVENTS + ", or of "
                    + MAX_EVENT_MEBIBYTES + " MiB; give those of one namespace, or run podstall check");
        }
        object.add(row);
    }

    /** Fields only sharpen the advice, so those beyond the limit are left out. */
    boolean hasRoomFor(String field) {
        fieldBytes += FIELD_OVERHEAD + Text.bytesHeld(field);
        return fieldBytes < MAX_FIELD_BYTES;
    }

    void show(PodRow row) {
        sawAny = true;
        if (find(row.subject()) != null || !row.isWell()) {
            named(row.subject()).row = row;
        } else if (well.size() < MAX_OBJECTS) {
            well.put(row.subject().name(), row);
        }
    }

    /** Whether every row of every table is remembered. */
    boolean hasAllRows() {
        return well.size() < MAX_OBJECTS && all.size() < MAX_OBJECTS;
    }

    Stream<PodRow> rows() {
        return Stream.concat(well.values().stream(), all.stream().flatMap(object -> Stream.ofNullable(object.row)));
    }

    /** For an object that is given in full. It takes over from a row that showed it. */
    PastedObject describe(PastedObject object) {
        PastedObject earlier = object.subject.name().isEmpty() ? null : find(object.subject);
        if (earlier != null && earlier.status.isEmpty() && earlier.rows.isEmpty()) {
            object.row = earlier.row;
            earlier.row = null;
        }
        object.isDescribed = true;
        return add(object);
    }

    /** One place may give a namespace that another leaves out. */
    private @Nullable PastedObject find(Subject subject) {
        PastedObject exact = known.get(key(subject, subject.namespace()));
        PastedObject namesake = known.get(key(subject, ""));
        if (exact != null) {
            return exact;
        }
        return namesake != null && namesake.subject.namespace().isEmpty() ? namesake : null;
    }

    private static Subject key(Subject subject, String namespace) {
        return new Subject(
                subject.kind(), namespace, subject.name(), subject.name().isEmpty() ? subject.uid() : "");
    }

    /** What is noted of an object beyond the limit goes nowhere. */
    private PastedObject add(PastedObject object) {
        sawAny = true;
        if (all.size() >= MAX_OBJECTS) {
            clues.cannotDecide("only the first " + MAX_OBJECTS + " objects in the text were examined.");
        } else {
            all.add(object);
            known.put(key(object.subject, object.subject.namespace()), object);
            known.put(key(object.subject, ""), object);
        }
        return object;
    }
}
