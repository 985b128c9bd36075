package io.podstall.app.why;

import io.podstall.app.config.Configuration;
import io.podstall.app.scan.LiveInput;
import io.podstall.app.scan.OneShotScan;
import io.podstall.cluster.kube.AccessReviews;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.Tree;
import io.podstall.core.engine.ModuleSet;
import io.podstall.features.volumes.Claim;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.HeldBy;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Text;
import io.podstall.output.report.Blemishes;
import io.podstall.output.report.PodSummary;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
                    new Api(connection).getWithRetries(Target.of(asked)).orElse(new Tree(null)));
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
        // The controller's flags and the other caches' work are in other namespaces.
        boolean widens = asked.type() == ObjectRef.Type.IMAGE_CACHE
                && new AccessReviews(new Api(connection)).mayListEverywhere(ResourceKind.POD);
        LiveInput input = new LiveInput(connection, widens ? null : namespace);
        input.readInto(scan);
        input.readNeighbours(scan);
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
    public ObjectDetails details(Instant now) {
        scan.acceptThinInput();
        FindingsView all = scan.assess(now);
        ObjectRef object = located(all);
        Tree tree = objects.getOrDefault(object.namespace(), new Tree(null));
        List<Pod> pods = scan.pods(object::concerns);
        Set<String> uids = pods.stream().map(Pod::uid).collect(Collectors.toSet());
        FindingsView own =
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
        ObjectDetails.Condition condition = !tree.isObject() && objects.containsKey(object.namespace())
                ? new ObjectDetails.Condition(ObjectDetails.Health.UNDECIDED, "has been deleted")
                : conditionOf(object, tree, new Conditions(tree, pods, itsEvents, unboundClaims, now, settings));
        FindingsView shown = switch (object.type()) {
            // An orphaned volume can be their own finding.
            case NODE, NAMESPACE, CLAIM -> own;
            default -> own.withNotesFor(pods);
        };
        return new ObjectDetails(
                object.subject(uid), condition, pods, shown, unwell(pods, own, all, condition), itsEvents);
    }

    private ObjectDetails.Condition conditionOf(ObjectRef object, Tree tree, Conditions own) {
        Optional<ObjectDetails.Condition> judged = object.type() == ObjectRef.Type.IMAGE_CACHE
                ? CacheCondition.of(object, tree, scan.snapshot())
                : Optional.empty();
        return judged.orElseGet(() -> own.of(object.type()));
    }

    /** A pod that failed tells nothing once the object itself is well. */
    private List<PodDetails> unwell(
            List<Pod> pods, FindingsView own, FindingsView all, ObjectDetails.Condition condition) {
        Set<String> explained = own.findings().stream()
                .flatMap(finding -> finding.members().stream())
                .map(Subject::uid)
                .collect(Collectors.toSet());
        return pods.stream()
                .filter(pod -> !explained.contains(pod.uid())
                        && pod.phase() != Phase.SUCCEEDED
                        && (pod.phase() != Phase.FAILED || condition.health() != ObjectDetails.Health.WELL))
                .filter(pod -> !pod.isReady()
                        || pod.deletion() != null
                        || pod.restarts() > 0
                        || !Blemishes.present(pod, all.at()).isEmpty())
                .sorted(Comparator.comparing(Pod::isReady)
                        .thenComparing(pod -> Blemishes.present(pod, all.at()).isEmpty())
                        .thenComparing(Pod::createdAt, Comparator.reverseOrder()))
                .limit(10L * MAX_UNWELL)
                .map(pod -> scan.details(pod, all, List.of()))
                .filter(details -> !new PodSummary(details).isWell())
                .limit(MAX_UNWELL)
                .toList();
    }

    /** In the one namespace that has it, if none was given. */
    private ObjectRef located(FindingsView all) {
        if (!asked.type().isNamespaced() || !asked.namespace().isEmpty()) {
            return asked;
        }
        Set<String> namespaces = new TreeSet<>(objects.keySet());
        scan.pods(asked::concerns).forEach(pod -> namespaces.add(pod.namespace()));
        all.findings().stream()
                .filter(finding ->
                        concerns(asked, finding) && !finding.namespace().isEmpty())
                .forEach(finding -> namespaces.add(finding.namespace()));
        if (namespaces.size() > 1) {
            throw new BadInputException("several namespaces have a " + asked + "; choose with -n from: "
                    + Text.some(namespaces, MAX_NAMED));
        }
        return namespaces.stream().findFirst().map(asked::in).orElse(asked);
    }

    private static boolean concerns(ObjectRef object, Finding finding) {
        return switch (object.type()) {
            case NODE -> object.name().equals(finding.node());
            case NAMESPACE -> object.name().equals(finding.namespace());
            case CLAIM ->
                finding.subject().kind().equals(object.type().kind)
                        && finding.subject().name().equals(object.name())
                        && object.isIn(finding.namespace());
            default ->
                Stream.ofNullable(finding.suspects().workload()).anyMatch(object::owns)
                        || finding.fact(HeldBy.class)
                                .filter(by -> object.isIn(by.namespace())
                                        && by.workload().equals(object.name()))
                                .isPresent();
        };
    }
}
