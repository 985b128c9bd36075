package io.podstall.app.scan;

import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.Subject;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Keeps the pods of one name as they were last seen, with their Events of every reason. The engine keeps only evidence. */
public final class PodEventCollector implements Consumer<Resource> {
    private static final int MAX_EVENTS = 1000;

    private final String name;
    private final Map<String, Pod> byNamespace = new HashMap<>();
    private final Map<Subject, Event> events = new LinkedHashMap<>();

    public PodEventCollector(String name) {
        this.name = name;
    }

    @Override
    public void accept(Resource object) {
        if (object instanceof Pod pod && pod.name().equals(name)) {
            byNamespace.put(pod.namespace(), pod);
        } else if (object instanceof Event event && event.about().name().equals(name)) {
            events.put(event.subject(), event);
            if (events.size() > MAX_EVENTS) {
                events.remove(events.keySet().iterator().next());
            }
        }
    }

    public Collection<Pod> pods() {
        return byNamespace.values();
    }

    public Collection<Event> events() {
        return events.values();
    }
}
