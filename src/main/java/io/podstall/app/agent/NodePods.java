package io.podstall.app.agent;

import io.podstall.model.objects.Change;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.PodStatus;
import io.podstall.model.util.Relist;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pods of one node, fed by a watch and read by scans, with the names of those that have gone. */
final class NodePods implements Consumer<Change> {
    private static final int MAX_REMEMBERED = 2000;

    private final Map<String, Pod> byUid = new HashMap<>();

    private final Relist<String> relist = new Relist<>();
    private boolean anyAnonymous;
    private final Map<String, FormerPod> former = new LinkedHashMap<>();

    /** The names that the directories of these pods can have. */
    static Set<String> directoriesOf(Collection<Pod> pods) {
        return pods.stream()
                .flatMap(pod -> Stream.of(pod.uid(), pod.uidOnNode()))
                .collect(Collectors.toSet());
    }

    @Override
    public synchronized void accept(Change change) {
        if (change instanceof Change.Put put && put.object() instanceof Pod pod) {
            byUid.put(pod.uid(), pod);
            relist.seen(pod.uid());
        } else if (change instanceof Change.Remove remove) {
            forget(remove.object().subject().uid());
        } else if (change instanceof Change.Unreadable pod) {
            skip(pod);
        } else if (change instanceof Change.ListBegins) {
            anyAnonymous = false;
            relist.begin(byUid.keySet());
        } else if (change instanceof Change.ListEnds) {
            relist.end().forEach(this::forget);
        }
    }

    /** A pod that cannot be decoded still owns its directory. */
    private void skip(Change.Unreadable pod) {
        if (pod.uid().isEmpty()) {
            anyAnonymous = true;
        } else if (pod.deleted()) {
            forget(pod.uid());
        } else {
            byUid.computeIfAbsent(pod.uid(), NodePods::standIn);
            relist.seen(pod.uid());
        }
    }

    private static Pod standIn(String uid) {
        return Pod.partial(uid, null, PodStatus.of(Phase.UNREPORTED, PodStatus.Writer.UNKNOWN), List.of());
    }

    private void forget(String uid) {
        relist.seen(uid);
        Pod pod = byUid.remove(uid);
        if (pod != null) {
            former.put(pod.uidOnNode(), FormerPod.of(pod));
            if (former.size() > MAX_REMEMBERED) {
                former.remove(former.keySet().iterator().next());
            }
        }
    }

    synchronized List<Pod> all() throws IOException {
        if (anyAnonymous) {
            throw new IOException("a pod of this node cannot be decoded, so any directory may be in use");
        }
        return List.copyOf(byUid.values());
    }

    synchronized FormerPod former(String uid) {
        return former.getOrDefault(uid, FormerPod.UNKNOWN);
    }
}
