package io.podstall.app.rollout;

import static java.util.Objects.requireNonNull;

import io.podstall.app.config.Configuration;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Lister;
import io.podstall.cluster.kube.Query;
import io.podstall.cluster.kube.Target;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Waits until every object has rolled out, or one cannot. */
public final class RolloutWaiter implements AutoCloseable {
    private static final Duration STEP = Duration.ofSeconds(1);

    /** Each look reads every object, and a large release must not flood the server. */
    private static final Duration STEP_PER_OBJECT = Duration.ofMillis(100);

    /** A Job can be deleted before the Event of its end is written. */
    private static final int LOOKS_FOR_AN_EVENT = 3;

    private final Connection connection;
    private final Configuration configuration;
    private final List<Waited> all;
    private final Map<String, NamespaceWatch> watches = new TreeMap<>();

    private static final class Waited {
        final ObjectRef object;
        final RolloutReader reader;
        final RolloutJudge judge;

        /** A Job that is complete stays so, even once it has been deleted. */
        @Nullable
        WaitResult completed;

        int looksSinceDeletion;

        Waited(ObjectRef object, RolloutReader reader, RolloutJudge judge) {
            this.object = object;
            this.reader = reader;
            this.judge = judge;
        }
    }

    /** @param stable how long pods must have been Ready; null for the default */
    public RolloutWaiter(
            Connection connection, List<ObjectRef> objects, @Nullable Duration stable, Configuration configuration) {
        this.connection = connection;
        this.configuration = configuration;
        this.all = objects.stream()
                .map(object -> new Waited(
                        object, new RolloutReader(new Api(connection), object), new RolloutJudge(object, stable)))
                .toList();
    }

    /** The listener is told of every look at every object, whether or not anything has changed. */
    public Release await(Duration timeout, Consumer<WaitResult> progress) throws KubeException, InterruptedException {
        long end = System.nanoTime() + timeout.toNanos();
        while (!mayBegin(end)) {
            Thread.sleep(STEP.toMillis());
        }
        namespaces()
                .forEach(namespace -> watches.put(namespace, new NamespaceWatch(connection, namespace, configuration)));
        while (true) {
            Release release = look();
            if (release.outcome() != WaitResult.Outcome.TIMED_OUT || System.nanoTime() - end >= 0) {
                return release;
            }
            release.results().stream()
                    .filter(result -> all.size() > 1 || result.outcome() == WaitResult.Outcome.TIMED_OUT)
                    .forEach(progress);
        }
    }

    /** Those that were last seen, in any of the namespaces. */
    public List<Pod> pods(Predicate<Pod> wanted) {
        return watches.values().stream()
                .flatMap(watch -> watch.pods(wanted).stream())
                .toList();
    }

    private List<String> namespaces() {
        return all.stream().map(one -> one.object.namespace()).distinct().toList();
    }

    /** Returns false if the server was too busy to say, and there is time to ask again. */
    private boolean mayBegin(long end) throws KubeException, InterruptedException {
        try {
            for (Waited one : all) {
                if (new Api(connection).getWithRetries(Target.of(one.object)).isEmpty()) {
                    throw new BadInputException("there is no " + one.object);
                }
            }
            // A watch retries for ever, so a permission that is lacking is looked for first.
            for (String namespace : namespaces()) {
                for (ResourceKind kind : List.of(ResourceKind.POD, ResourceKind.EVENT)) {
                    new Lister(connection, new Query(kind, namespace, "metadata.name=podstall-probe", ""))
                            .listWithRetries(change -> {});
                }
            }
            return true;
        } catch (KubeException e) {
            if (!e.isOverload() || System.nanoTime() - end >= 0) {
                throw e;
            }
            return false;
        }
    }

    private Release look() throws KubeException, InterruptedException {
        Duration step = Collections.max(List.of(STEP, STEP_PER_OBJECT.multipliedBy(all.size())));
        Map<ObjectRef, WaitResult> results = new HashMap<>();
        for (Map.Entry<String, NamespaceWatch> watch : watches.entrySet()) {
            NamespaceWatch.Look look = watch.getValue().look(step.dividedBy(watches.size()));
            for (Waited one : all) {
                if (one.object.namespace().equals(watch.getKey())) {
                    results.put(one.object, one.completed != null ? one.completed : judge(one, watch.getValue(), look));
                }
            }
        }
        return new Release(
                all.stream().map(one -> requireNonNull(results.get(one.object))).toList());
    }

    private WaitResult judge(Waited one, NamespaceWatch watch, NamespaceWatch.Look look) throws KubeException {
        try {
            RolloutReader.Reading reading = one.reader.read().orElse(null);
            if (reading == null) {
                return deleted(one, look);
            }
            if (!look.notSynced().isEmpty()) {
                return unseen(one, look.notSynced().get(0).reason(), look);
            }
            one.judge.othersWereStartingUntil(all.stream()
                    .filter(other -> !other.object.equals(one.object))
                    .map(other -> other.judge.startingUntil())
                    .reduce(Times.UNKNOWN, Times::latest));
            WaitResult result = one.judge.judge(
                    reading, watch.pods(one.object::concerns), watch::lastLivenessFailure, look.findings());
            one.completed = one.object.type() == ObjectRef.Type.JOB && result.outcome() == WaitResult.Outcome.DONE
                    ? result
                    : null;
            return result;
        } catch (KubeException e) {
            if (!e.leavesDoubt() && e.code() != 429) {
                throw e;
            }
            return unseen(one, e.getMessage(), look);
        }
    }

    private static WaitResult deleted(Waited one, NamespaceWatch.Look look) throws KubeException {
        boolean isJob = one.object.type() == ObjectRef.Type.JOB;
        one.judge.wasDeleted(look.findings().at());
        if (isJob && one.reader.hadCompleted(one.judge.uid())) {
            one.completed = withoutFindings(one, WaitResult.Outcome.DONE, "is complete, and has been deleted", look);
            return one.completed;
        }
        boolean mayYetBeReported = isJob && ++one.looksSinceDeletion < LOOKS_FOR_AN_EVENT;
        return withoutFindings(
                one,
                mayYetBeReported ? WaitResult.Outcome.TIMED_OUT : WaitResult.Outcome.FAILED,
                "has been deleted",
                look);
    }

    private static WaitResult unseen(Waited one, String why, NamespaceWatch.Look look) {
        return withoutFindings(one, WaitResult.Outcome.TIMED_OUT, "cannot be judged: " + why, look);
    }

    private static WaitResult withoutFindings(
            Waited one, WaitResult.Outcome outcome, String state, NamespaceWatch.Look look) {
        return new WaitResult(
                one.object.subject(""), outcome, state, look.findings().only(finding -> false, 0));
    }

    @Override
    public void close() {
        watches.values().forEach(NamespaceWatch::close);
    }
}
