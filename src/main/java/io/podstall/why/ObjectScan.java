package io.podstall.why;

import io.podstall.codec.Tree;
import io.podstall.config.Configuration;
import io.podstall.engine.ModuleSet;
import io.podstall.kube.Api;
import io.podstall.kube.Connection;
import io.podstall.kube.KubeException;
import io.podstall.kube.Target;
import io.podstall.model.AboutPods;
import io.podstall.model.Assessment;
import io.podstall.model.BadInputException;
import io.podstall.model.Claim;
import io.podstall.model.Dossier;
import io.podstall.model.Event;
import io.podstall.model.Finding;
import io.podstall.model.HeldBy;
import io.podstall.model.ObjectDossier;
import io.podstall.model.ObjectRef;
import io.podstall.model.Phase;
import io.podstall.model.Pod;
import io.podstall.model.Resource;
import io.podstall.model.Subject;
import io.podstall.model.Text;
import io.podstall.scan.LiveInput;
import io.podstall.scan.OneShotScan;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One scan, on behalf of an object that is no pod. */
public final class ObjectScan {
    private static final int MAX_UNWELL = 8;
    private static final int MAX_EVENTS = 200;
    private static final int MAX_NAMED = 5;

    public final OneShotScan scan;
    private final ObjectRef asked;
    private final ModuleSet settings;

    /** By namespace, since a file can hold namesakes. */
    private final Map<String, Tree> objects = new HashMap<>();

    private final Set<String> unboundClaims = new TreeSet<>();
    private final Map<Subject, Event> events = new LinkedHashMap<>();

    /** The object's namespace may be left empty only for saved files. */
    public ObjectScan(ObjectRef asked, Configuration configuration) {
        this.asked = asked;
        this.settings = configuration.modules();
        this.scan = new OneShotScan(configuration, null, this::seen);
    }

    /** Takes the objects of saved files. */
    public void saved(String kind, Tree object) {
        if (kind.equals(asked.type().kind) && object.text("metadata", "name").equals(asked.name())) {
            objects.put(object.text("metadata", "namespace"), object);
        }
    }

    public void read(Connection connection) throws KubeException, InterruptedException {
        try {
            objects.put(
                    asked.namespace(),
                    new Api(connection).getPatiently(Target.of(asked)).orElse(new Tree(null)));
        } catch (KubeException e) {
            if (e.absence().isEmpty()) {
                throw e;
            }
            scan.note(e.getMessage() + ".");
        }
        String namespace = switch (asked.type()) {
            case NODE -> null;
            case NAMESPACE -> asked.name();
            default -> asked.namespace();
        };
        new LiveInput(connection, namespace).readInto(scan);
    }

    private void seen(Resource object) {
        if (object instanceof Claim claim
                && asked.type() == ObjectRef.Type.NAMESPACE
                && claim.subject().namespace().equals(asked.name())) {
            if (claim.volume().isEmpty()) {
                unboundClaims.add(claim.subject().name());
            } else {
                unboundClaims.remove(claim.subject().name());
            }
        }
        if (object instanceof Event event
                && event.about().name().equals(asked.name())
                && event.about().kind().equals(asked.type().kind)) {
            events.put(event.subject(), event);
            if (events.size() > MAX_EVENTS) {
                events.remove(events.keySet().iterator().next());
            }
        }
    }

    /** Throws {@link BadInputException} if nothing shows that the object exists. What it has left behind does. */
    public ObjectDossier dossier(Instant now) {
        scan.acceptThinInput();
        Assessment all = scan.assess(now);
        ObjectRef object = located(all);
        Tree tree = objects.getOrDefault(object.namespace(), new Tree(null));
        List<Pod> pods = scan.pods(object::concerns);
        Set<String> uids = pods.stream().map(Pod::uid).collect(Collectors.toSet());
        Assessment own =
                all.only(finding -> uids.contains(finding.subject().uid()) || concerns(object, finding), pods.size());
        if (!tree.isObject() && pods.isEmpty() && own.incidents().isEmpty()) {
            throw new BadInputException(
                    objects.containsKey(object.namespace())
                            ? "there is no " + object
                            : "found neither " + object + " nor any pod of it");
        }
        String uid = tree.text("metadata", "uid");
        List<Event> itsEvents = events.values().stream()
                .filter(event -> object.isIn(event.about().namespace())
                        && (uid.isEmpty()
                                || !object.type().isNamespaced()
                                || event.about().lacksUid()
                                || event.about().uid().equals(uid)))
                .toList();
        ObjectDossier.Condition condition = !tree.isObject() && objects.containsKey(object.namespace())
                ? new ObjectDossier.Condition(ObjectDossier.Health.UNDECIDED, "has been deleted")
                : new Conditions(tree, pods, itsEvents, unboundClaims, now, settings).of(object.type());
        return new ObjectDossier(
                object.subject(uid), condition, pods, own, unwell(pods, own, all, condition), itsEvents);
    }

    /** A pod that failed tells nothing once the object itself is well. */
    private List<Dossier> unwell(List<Pod> pods, Assessment own, Assessment all, ObjectDossier.Condition condition) {
        Set<String> explained = own.findings().stream()
                .flatMap(finding ->
                        finding.fact(AboutPods.class).map(AboutPods::pods).orElse(List.of(finding.subject())).stream())
                .map(Subject::uid)
                .collect(Collectors.toSet());
        return pods.stream()
                .filter(pod -> !explained.contains(pod.uid())
                        && pod.phase() != Phase.SUCCEEDED
                        && (pod.phase() != Phase.FAILED || condition.health() != ObjectDossier.Health.WELL))
                .filter(pod -> !pod.isReady()
                        || pod.deletion() != null
                        || pod.containers().stream()
                                .anyMatch(container -> container.detail().restarts() > 0))
                .sorted(Comparator.comparing(Pod::isReady).thenComparing(Pod::createdAt, Comparator.reverseOrder()))
                .limit(10L * MAX_UNWELL)
                .map(pod -> scan.dossier(pod, all, List.of()))
                .filter(dossier -> !dossier.pod().isReady()
                        || dossier.pod().deletion() != null
                        || !dossier.brewing().isEmpty())
                .limit(MAX_UNWELL)
                .toList();
    }

    /** In the one namespace that has it, if none was given. */
    private ObjectRef located(Assessment all) {
        if (!asked.type().isNamespaced() || !asked.namespace().isEmpty()) {
            return asked;
        }
        Set<String> namespaces = new TreeSet<>(objects.keySet());
        scan.pods(asked::concerns).forEach(pod -> namespaces.add(pod.namespace()));
        all.findings().stream()
                .filter(finding -> concerns(asked, finding))
                .forEach(finding -> namespaces.add(finding.subject().namespace()));
        if (namespaces.size() > 1) {
            throw new BadInputException("several namespaces have a " + asked + "; choose with -n from: "
                    + Text.some(namespaces, MAX_NAMED));
        }
        return namespaces.stream().findFirst().map(asked::in).orElse(asked);
    }

    private static boolean concerns(ObjectRef object, Finding finding) {
        return switch (object.type()) {
            case NODE -> object.name().equals(finding.node());
            case NAMESPACE -> object.name().equals(finding.subject().namespace());
            default ->
                Stream.ofNullable(finding.suspects().workload()).anyMatch(object::owns)
                        || finding.fact(HeldBy.class)
                                .filter(by -> object.type() != ObjectRef.Type.CLAIM
                                        && object.isIn(by.namespace())
                                        && by.workload().equals(object.name()))
                                .isPresent();
        };
    }
}
