package io.podstall.engine;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.detect.Classifier;
import io.podstall.detect.DetectSettings;
import io.podstall.detect.Incidents;
import io.podstall.detect.StaleAttachment;
import io.podstall.imagecache.CacheSettings;
import io.podstall.imagecache.NodeLabel;
import io.podstall.model.Action;
import io.podstall.model.Assessment;
import io.podstall.model.Change;
import io.podstall.model.Dossier;
import io.podstall.model.Event;
import io.podstall.model.Finding;
import io.podstall.model.Incident;
import io.podstall.model.Pod;
import io.podstall.model.ResourceKind;
import io.podstall.model.Signal;
import io.podstall.model.Times;
import io.podstall.remedy.Guards;
import io.podstall.remedy.Mode;
import io.podstall.remedy.Remedy;
import io.podstall.remedy.RemedySettings;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apiguardian.api.API;

/**
 * Turns changes into findings, remedies and signals. {@link #apply} only records; findings open when time is advanced.
 * So a saved file can be read whole before it is judged, and a burst of updates to one pod is judged once.
 */
public final class Engine {
    public record Settings(DetectSettings detect, Classifier classifier, RemedySettings remedy, CacheSettings cache) {}

    private final Workspace shared;
    private final ClusterState cluster = new ClusterState();
    private final EngineClock time = new EngineClock();
    private final Regressions regressions;
    private final PodDocket pods;
    private final CacheDocket caches;
    private final List<Docket<?>> dockets;
    private final NodeSignals nodeSignals;
    private final Observer observer;
    private boolean current = true;
    private int firstDocket;
    private List<Incident> incidents = List.of();
    private long incidentsRevision;

    public Engine(Settings settings, Observer observer) {
        this.observer = observer;
        this.shared = new Workspace(
                new Settings(
                        settings.detect(),
                        new CachedClassifier(settings.classifier()),
                        settings.remedy(),
                        settings.cache()),
                cluster,
                time,
                new OpenFindings(observer, time),
                new Proposals());
        this.regressions = new Regressions(shared.findings(), observer);
        this.caches = new CacheDocket(shared);
        this.pods = new PodDocket(shared, regressions, new PodRemedies(shared, caches));
        // Caches come after pods, whose diagnoses they keep.
        this.dockets = List.of(pods, new ReportDocket(shared), new AttachmentDocket(shared), caches);
        this.nodeSignals = new NodeSignals(cluster.nodes, settings.detect().healthHysteresis());
        cluster.caches.onCompleteness(nodeSignals::invalidate);
    }

    public void apply(Change change) {
        if (change instanceof Change.Unreadable object) {
            observer.unreadable(object);
        }
        cluster.apply(change);
        pods.apply(change);
    }

    /** While the state may be stale, deadlines wait: open findings stay, and only regressions can open. */
    public void setCurrent(boolean current) {
        this.current = current;
    }

    /** The same for single kinds, each with the reason. Only what rests on them waits, and it calls for no repair. */
    @API(status = INTERNAL)
    public void setStale(Map<ResourceKind, String> stale) {
        cluster.stale = stale;
    }

    /** Moves time on, and judges all that is due. */
    public void advanceTo(Instant instant) {
        advanceTo(instant, () -> true);
    }

    /** Moves time on, and judges what is due for as long as {@code mayGoOn} allows. Returns whether that was all. */
    public boolean advanceTo(Instant instant, BooleanSupplier mayGoOn) {
        time.advanceTo(instant);
        regressions.advanceTo(instant);
        return judge(mayGoOn);
    }

    private boolean judge(BooleanSupplier mayGoOn) {
        // A call that is cut short leaves the next to begin with the docket after, so that none can starve another.
        int first = firstDocket;
        firstDocket = 0;
        for (int i = first; i < dockets.size(); i++) {
            while (current && dockets.get(i).hasDue()) {
                if (!mayGoOn.getAsBoolean()) {
                    firstDocket = (i + 1) % dockets.size();
                    return false;
                }
                dockets.get(i).judgeNext();
            }
        }
        return first == 0 || judge(mayGoOn);
    }

    /** All that was applied, or came due, before this instant has been judged. */
    @API(status = INTERNAL)
    public Instant judgedUntil() {
        return dockets.stream().map(Docket::judgedUntil).reduce(time.now, Times::earliest);
    }

    /** Costs in proportion to the open findings and the nodes, and next to nothing if none of them has changed. */
    public Survey survey() {
        long revision = shared.findings().revision() + cluster.pods.peersRevision();
        if (revision != incidentsRevision) {
            incidentsRevision = revision;
            incidents = Incidents.group(StaleAttachment.linked(shared.findings().open()), cluster.pods);
        }
        if (current && nodeSignals.update(incidents, time.now)) {
            proposeLabels();
        }
        Assessment.Disks disks = Gaps.disks(cluster, time.now);
        return new Survey(
                new Assessment(
                        time.now,
                        incidents,
                        cluster.pods.all().size(),
                        cluster.nodes.all().size(),
                        disks,
                        Gaps.of(cluster, disks)),
                new Signal.All(nodeSignals.signals(), caches.signals()),
                remedies(),
                new Guards(
                        shared.settings().remedy(),
                        cluster.optedOutNamespaces(),
                        nodeSignals.breaker(),
                        Guards.Replica.IDEAL));
    }

    private List<Remedy> remedies() {
        List<Remedy> all = shared.proposals().all();
        return cluster.stale.isEmpty()
                ? all
                : all.stream()
                        .filter(remedy ->
                                remedy.lookups().stream().noneMatch(lookup -> cluster.stale.containsKey(lookup.kind())))
                        .toList();
    }

    /** The pod is as it was last seen, and the Events are those of its name. */
    public Dossier dossier(Pod pod, Assessment assessment, Collection<Event> events) {
        return new DossierBuilder(cluster, pods, survey()).of(pod, assessment, events);
    }

    public List<Finding> recentlyResolved() {
        return shared.findings().resolved();
    }

    /** Where kube-fledged is not installed, a dry run for every node would only be noise. */
    private void proposeLabels() {
        Mode mode = shared.settings().remedy().mode(Action.LABEL_NODE);
        boolean wanted = mode == Mode.ENFORCE
                || (mode == Mode.DRY_RUN && !cluster.absences.containsKey(ResourceKind.IMAGE_CACHE));
        shared.proposals()
                .set(
                        nodeSignals,
                        wanted && cluster.nodes.isListed()
                                ? NodeLabel.forAll(
                                        cluster.nodes.all(),
                                        nodeSignals.signals(),
                                        shared.settings().detect().healthHysteresis())
                                : List.of());
    }
}
