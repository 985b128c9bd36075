package io.podstall.output.publish;

import static io.podstall.testing.Scene.T0;

import io.podstall.features.start.StartModule;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Suspects;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The real API server on loopback, showing whatever the test sets. */
final class StubService implements Published, AutoCloseable {
    static final Readiness READY = new Readiness(true, List.of());

    volatile Readiness readiness = READY;
    volatile List<Incident> incidents = List.of();
    volatile Signal.All signals = Signal.All.NONE;
    volatile List<Attempt> attempts = List.of();
    volatile Map<Attempt.Case, Verdict> verdicts = Map.of();
    volatile Past past = new Past(List.of(), true, null);
    volatile boolean leads = true;

    /** Answers wait for it, as they do on a connection that has gone silent. */
    volatile CompletableFuture<Boolean> answering = CompletableFuture.completedFuture(true);

    Function<Vertx, ApiAuthorizer> authorizer = vertx -> ApiAuthorizer.loopback();
    boolean hasCluster = true;

    private EventLoopThread loop;
    private Address address = new Address("127.0.0.1", 0);

    /** Pods of one Deployment that cannot start. Pod i is on node-i, and is named with i. */
    static Incident incident(String cause, String namespace, String workload, int pods) {
        Suspects suspects = new Suspects(
                Blame.Kind.WORKLOAD, false, new Workload(namespace, "ReplicaSet", workload, "1", null), null);
        List<Finding> findings = IntStream.range(0, pods)
                .mapToObj(i -> Finding.of(
                        StartModule.KIND,
                        new Cause.Named(cause, "Create the Secret."),
                        new Subject("Pod", namespace, workload + "-pod" + i, "uid-" + workload + "-" + i),
                        "node-" + i,
                        T0.plusSeconds(i),
                        List.of(Evidence.seen("the webhook's secret was not found")),
                        Map.of(),
                        suspects))
                .toList();
        Blame blame = new Blame(Blame.Kind.WORKLOAD, namespace + "/" + workload);
        return Incident.of(StartModule.KIND, cause, blame, "only its pods fail", findings);
    }

    /** Returns its URL, which stays the same if it is closed and started again. */
    String start() {
        loop = new EventLoopThread();
        Vertx vertx = loop.context().owner();
        ApiServer server = new ApiServer(
                        vertx, this, authorizer.apply(vertx), new SignalStream(vertx, new Meters("test")))
                .withCluster(hasCluster);
        address = loop.await(() -> server.deploy(address, null));
        return "http://" + address + "/";
    }

    @Override
    public Readiness readiness() {
        return readiness;
    }

    @Override
    public Supplier<FindingsView> findingsView() {
        return () -> {
            answering.join();
            return new FindingsView(
                    T0.plusSeconds(36_000),
                    incidents,
                    30_000,
                    0,
                    new FindingsView.Disks(0, List.of(), List.of()),
                    List.of(),
                    List.of(),
                    List.of(),
                    0);
        };
    }

    @Override
    public Signal.All signals() {
        return signals;
    }

    @Override
    public List<Finding> recentlyResolved() {
        return List.of();
    }

    @Override
    public List<Attempt> attempts() {
        return attempts;
    }

    @Override
    public Supplier<Map<Attempt.Case, Verdict>> verdicts() {
        return () -> verdicts;
    }

    @Override
    public boolean leads() {
        return leads;
    }

    @Override
    public Past past() {
        return past;
    }

    @Override
    public void close() {
        answering.complete(true);
        if (loop != null) {
            loop.close();
            loop = null;
        }
    }
}
