package io.podstall.app.scan;

import io.podstall.app.config.Configuration;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.ModuleSet;
import io.podstall.core.engine.Observer;
import io.podstall.core.engine.Scope;
import io.podstall.core.engine.Snapshot;
import io.podstall.features.scheduling.SchedulingModule;
import io.podstall.features.volumes.Claim;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One scan of some objects: applies them to an engine, and keeps count of what could not be seen. */
public final class OneShotScan implements Consumer<Change> {
    public final SavedLogs logs = new SavedLogs();
    private final Engine engine;
    private final ModuleSet modules;
    private final Scope scope;
    private final Consumer<Resource> onObject;
    private final List<String> notes = new ArrayList<>();
    private final Set<String> cordoned = new HashSet<>();
    private Instant latest = Times.UNKNOWN;
    private boolean sawUnboundClaim;
    private boolean sawShortage;
    private int unreadable;
    private String firstProblem = "";
    private boolean hasBlindSpot;
    private @Nullable String refusal;

    /** Given a namespace, it leaves out what belongs to others. */
    public OneShotScan(Configuration configuration, @Nullable String namespace) {
        this(configuration, namespace, object -> {});
    }

    public OneShotScan(Configuration configuration, @Nullable String namespace, Consumer<Resource> onObject) {
        this.onObject = onObject;
        this.engine = new Engine(configuration.engine(), Observer.NONE);
        this.modules = configuration.modules();
        this.scope = new Scope(modules.resources(), namespace);
    }

    @Override
    public void accept(Change change) {
        if (change instanceof Change.Put put) {
            latest = Times.latest(latest, put.object().latestTime());
            onObject.accept(put.object());
            if (put.object() instanceof Node node && node.isCordoned()) {
                cordoned.add(node.name());
            }
            sawUnboundClaim |= put.object() instanceof Claim claim && claim.request() != null;
            sawShortage |= put.object() instanceof Pod pod && SchedulingModule.lacksRoom(pod);
            scope.narrow(put.object()).ifPresent(object -> engine.apply(new Change.Put(object)));
            return;
        }
        if (change instanceof Change.Remove remove) {
            latest = Times.latest(latest, remove.object().latestTime());
        } else if (change instanceof Change.Unreadable object && unreadable++ == 0) {
            firstProblem = object.problem();
        }
        hasBlindSpot |= change.equals(new Change.Unavailable(ResourceKind.EVENT, Absence.FORBIDDEN));
        engine.apply(change);
    }

    public void note(String gap) {
        notes.add(gap);
    }

    /** The input is too thin for "Nothing found" to mean anything. */
    void refuseUnlessFound(String why) {
        refusal = why;
    }

    /** Notes something that was left out, and that may hide a finding. */
    void noteBlindSpot(String gap) {
        note(gap);
        hasBlindSpot = true;
    }

    public PodDetails details(Pod pod, FindingsView findingsView, Collection<Event> events) {
        return engine.details(pod, findingsView, events);
    }

    /** Takes what the service has noted of the objects that were read. */
    public void recallNotes(Map<String, String> stored, Instant now) {
        engine.advanceTo(now);
        engine.recallNotes(stored);
    }

    /** Call it after {@link #assess}. */
    public Snapshot snapshot() {
        return engine.snapshot();
    }

    public List<Pod> pods(Predicate<Pod> wanted) {
        return engine.pods(wanted);
    }

    /** The caller will say itself whether the input shows what was asked for. */
    public void acceptThinInput() {
        refusal = null;
    }

    /** The newest time in the input. */
    public Instant latest() {
        return latest;
    }

    public FindingsView assess(Instant now) {
        if (unreadable > 0) {
            note("skipped " + Text.count(unreadable, "object") + (unreadable > 1 ? ", the first because " : ": ")
                    + firstProblem + ".");
        }
        engine.advanceTo(now);
        FindingsView findingsView = engine.snapshot().withVerdicts(Map.of()).noting(notes);
        if (refusal != null && findingsView.incidents().isEmpty()) {
            throw new BadInputException(refusal);
        }
        return findingsView;
    }

    boolean isCordoned(@Nullable String node) {
        return cordoned.contains(node);
    }

    boolean sawUnboundClaim() {
        return sawUnboundClaim;
    }

    /** A pod waits for room, of which those of other namespaces have taken some. */
    boolean sawShortage() {
        return sawShortage;
    }

    ModuleSet modules() {
        return modules;
    }

    /** Something that could hide a finding was not seen. */
    public boolean mayHaveMissed() {
        return unreadable > 0 || hasBlindSpot;
    }
}
