package io.podstall.features.creation;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.engine.Store;
import io.podstall.features.jobs.JobsModule;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.PodOwner;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the controllers that lack pods or have failed to create one. */
final class CreateReconciler extends Reconciler<CreateReconciler.Owner> {
    /** Events can name controllers that do not exist, so the cluster's size is no bound. */
    private static final int MAX_CASES = 50_000;

    /** A Job that is paced by a quota changes with every pod, and each judgement visits them all. */
    private static final Duration SETTLE = Duration.ofSeconds(1);

    record Owner(String kind, String qualifiedName) {
        static Owner of(Subject subject) {
            return new Owner(subject.kind(), subject.qualifiedName());
        }
    }

    private static final class Case {
        @Nullable
        Event failure;

        Instant notBefore = Times.UNKNOWN;
        Instant podWentAt = Times.UNKNOWN;
    }

    private final Function<String, CreateFailure> detectors;
    private final Map<String, Store<? extends PodOwner>> stores = new HashMap<>();
    private final Map<Owner, Case> cases = new HashMap<>();
    private final Index<Owner> failing = new Index<>();

    CreateReconciler(ModuleContext context, Function<String, CreateFailure> detectors) {
        super(context);
        this.detectors = detectors;
        CreationModule.SETS.forEach(this::follow);
        follow(JobsModule.JOBS);
        context.onEvent(this::add);
        cluster.pods.onChange((before, after) -> podChanged(requireNonNullElse(after, before), after == null));
    }

    private <T extends Resource & PodOwner> void follow(ResourceSpec<T> spec) {
        Store<T> store = cluster.store(spec);
        stores.put(spec.kind().kind(), store);
        store.keep(PodOwner::lacksPods);
        store.onCompleteness(() -> {
            if (store.isStale()) {
                store.all().stream().filter(PodOwner::lacksPods).forEach(this::keepFailureOf);
            }
            cases.keySet().forEach(this::enqueue);
            store.all().stream().filter(PodOwner::lacksPods).forEach(owner -> enqueue(Owner.of(owner.subject())));
        });
        store.onChange((before, after) -> {
            Owner owner = Owner.of(requireNonNullElse(after, before).subject());
            if (lacking(after) == null && store.isListed()) {
                drop(owner);
                return;
            }
            if (lacking(before) == null && store.isListed()) {
                // An Event that is repeated keeps its first time, which can be that of an earlier shortage.
                caseOf(owner).notBefore = time.now();
            }
            enqueue(owner);
        });
    }

    /** Other features keep controllers that have all their pods. */
    private static @Nullable PodOwner lacking(@Nullable PodOwner owner) {
        return owner != null && owner.lacksPods() ? owner : null;
    }

    /** What a controller's status last said stands in for an Event, and so ends with a new pod or with silence. */
    private void keepFailureOf(PodOwner owner) {
        Event reported = owner.refusal();
        if (reported != null) {
            addFailure(
                    new Event(
                            "",
                            owner.subject(),
                            "",
                            "",
                            reported.reason(),
                            reported.message(),
                            reported.firstSeen(),
                            time.now(),
                            1),
                    Owner.of(owner.subject()));
        }
    }

    private Case caseOf(Owner owner) {
        return cases.size() < MAX_CASES
                ? cases.computeIfAbsent(owner, absent -> new Case())
                : cases.getOrDefault(owner, new Case());
    }

    private void add(Event event) {
        Owner owner = Owner.of(event.about());
        if (CreationModule.isFailure(event)) {
            addFailure(event, owner);
        } else if (CreationModule.isSuccess(event) && cases.containsKey(owner)) {
            caseOf(owner).notBefore = Times.latest(caseOf(owner).notBefore, event.lastSeen());
            enqueue(owner);
        }
    }

    private void addFailure(Event event, Owner owner) {
        Case known = caseOf(owner);
        known.failure = latest(known.failure, event);
        if (cases.containsKey(owner)) {
            failing.add(keyOf(CreateFailure.workloadOf(event)), owner);
        }
        enqueue(owner);
    }

    /** The newer of the two, dated from the older unless that was another controller's or another outage. */
    private static Event latest(@Nullable Event held, Event event) {
        if (held == null) {
            return event;
        }
        Event newer = held.lastSeen().isAfter(event.lastSeen()) ? held : event;
        Event older = held.lastSeen().isAfter(event.lastSeen()) ? event : held;
        boolean continues = older.about().equals(newer.about())
                && older.lastSeen().plus(CreateFailure.SILENCE).isAfter(newer.firstSeen());
        return continues ? newer.since(Times.earliest(older.firstSeen(), newer.firstSeen())) : newer;
    }

    private void podChanged(Pod pod, boolean gone) {
        if (!cases.isEmpty()) {
            failing.get(keyOf(pod.workload())).forEach(owner -> {
                if (gone && pod.deletion() != null) {
                    caseOf(owner).podWentAt = time.now();
                }
                enqueueBy(owner, time.now().plus(SETTLE));
            });
        }
    }

    /** A CronJob's Jobs have nothing to do with each other. */
    private static String keyOf(Workload workload) {
        return workload.namespace() + "/" + (workload.isJob() ? workload.revision() : workload.name());
    }

    private void drop(Owner owner) {
        Case known = cases.remove(owner);
        if (known != null && known.failure != null) {
            failing.remove(keyOf(CreateFailure.workloadOf(known.failure)), owner);
        }
        forget(owner);
    }

    @Override
    protected Result reconcile(Owner owner) {
        Store<? extends PodOwner> store = stores.get(owner.kind());
        PodOwner lacking = store == null || store.isStale() ? null : lacking(store.get(owner.qualifiedName()));
        Case known = cases.getOrDefault(owner, new Case());
        Event standing = lacking == null ? null : lacking.refusal();
        Event failure = known.failure;
        if (failure == null
                || !time.now().isBefore(failure.lastSeen().plus(CreateFailure.SILENCE))
                || (lacking != null && !isAbout(failure, lacking.subject()))) {
            failure = standing;
        }
        if (failure == null) {
            if (lacking == null) {
                drop(owner);
            }
            return Result.NONE;
        }
        if (standing == null) {
            enqueueBy(owner, failure.lastSeen().plus(CreateFailure.SILENCE));
        }
        if (lacking == null && store != null && store.covers(owner.qualifiedName())) {
            return Result.NONE;
        }

        Instant notBefore = Times.latest(known.notBefore, standing == null ? Times.UNKNOWN : standing.firstSeen());
        CreateFailure.Attempts attempts = new CreateFailure.Attempts(
                lacking == null ? failure : failure.about(lacking.subject()),
                notBefore,
                lacking != null,
                standing != null,
                lacking == null ? Map.of() : lacking.labels(),
                known.podWentAt);
        Workload workload = CreateFailure.workloadOf(failure);
        Stream<Pod> pods = workload.isJob() ? cluster.pods.streamOfJob(workload) : cluster.pods.streamOf(workload);
        return new Result(detectors.apply(failure.about().namespace()).inspect(attempts, pods.toList()).stream()
                .toList());
    }

    private static boolean isAbout(Event event, Subject owner) {
        return event.about().uid().equals(owner.uid()) || event.about().lacksUid() || owner.lacksUid();
    }
}
