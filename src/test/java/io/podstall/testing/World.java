package io.podstall.testing;

import static io.podstall.testing.Scene.T0;

import io.podstall.app.config.Configuration;
import io.podstall.cluster.executor.ClusterAccess;
import io.podstall.cluster.executor.RemediationExecutor;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.codec.Tree;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Observer;
import io.podstall.core.engine.Snapshot;
import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Write;
import io.podstall.features.Modules;
import io.podstall.features.regression.Regression;
import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A cluster in memory, with a clock that the test moves, and replicas made of the real engine and the real door. */
public final class World implements ClusterAccess {
    /** A write that took effect, with its target and any node of that as they were just before. */
    public record Made(Instant at, Write write, Resource target, NodeState node) {}

    private record Stored(Manifest manifest, Resource decoded) {}

    private Configuration configuration;
    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private final List<Change> log = new ArrayList<>();
    private int version;
    private int ledgerVersion;

    public final List<Made> writes = new ArrayList<>();
    public Instant now = T0;
    public String ledger = "";
    public boolean paused;
    public Predicate<Pod> budgetRefuses = pod -> false;

    /** Runs before each request, and after each write, with the step's name. It may fail it, or change the world. */
    public Interference interference = step -> {};

    public interface Interference {
        void at(String step) throws KubeException;
    }

    public World(String configuration) {
        this(Configuration.parse("test.yaml", configuration, Modules.ALL));
    }

    public World(Configuration configuration) {
        this.configuration = configuration;
    }

    /** For the replicas that start from now on. */
    public void configure(String text) {
        configuration = Configuration.parse("test.yaml", text, Modules.ALL);
    }

    public void put(Manifest object) {
        Manifest copy = object.copy().with("metadata.resourceVersion", Integer.toString(++version));
        Resource decoded = copy.decoded();
        if (decoded.kind() != ResourceKind.EVENT) {
            objects.put(keyOf(decoded), new Stored(copy, decoded));
        }
        log.add(new Change.Put(decoded));
    }

    public void edit(ResourceKind kind, String qualifiedName, UnaryOperator<Manifest> edit) {
        Stored stored = objects.get(kind + "/" + qualifiedName);
        if (stored != null) {
            put(edit.apply(stored.manifest()));
        }
    }

    public void remove(Resource object) {
        Stored stored = objects.remove(keyOf(object));
        if (stored != null) {
            log.add(new Change.Remove(stored.decoded()));
        }
    }

    /** The stored object, or null. */
    public Resource get(ResourceKind kind, String qualifiedName) {
        Stored stored = objects.get(kind + "/" + qualifiedName);
        return stored == null ? null : stored.decoded();
    }

    /** All that has happened, as a watch would give it. */
    public List<Change> changes() {
        return Collections.unmodifiableList(log);
    }

    public <T extends Resource> Stream<T> all(Class<T> type) {
        return objects.values().stream()
                .map(Stored::decoded)
                .filter(type::isInstance)
                .map(type::cast)
                .toList()
                .stream();
    }

    /** Lets the seconds pass, with the replicas in step and at work in each. */
    public void run(int seconds, Replica... replicas) {
        for (int i = 0; i < seconds; i++) {
            now = now.plusSeconds(1);
            Stream.of(replicas).forEach(Replica::catchUp);
            Stream.of(replicas).forEach(Replica::act);
        }
    }

    public Replica replica() {
        return new Replica();
    }

    /** A podstall that has just started. */
    public final class Replica {
        public final List<String> told = new ArrayList<>();
        public final List<Finding> opened = new ArrayList<>();
        public final List<Regression> regressions = new ArrayList<>();
        public final Engine engine = new Engine(configuration.engine(), new Observer() {
            @Override
            public void opened(Finding finding) {
                opened.add(finding);
            }

            @Override
            public void noticed(Fact happening) {
                if (happening instanceof Regression regression) {
                    regressions.add(regression);
                }
            }
        });
        public final List<Pod> deliveredPods = new ArrayList<>();
        public boolean leads = true;
        public boolean connected = true;
        public Duration clockSkew = Duration.ZERO;

        private Snapshot snapshot;
        private int cursor = -1;
        public final RemediationExecutor door = new RemediationExecutor(
                World.this,
                () -> snapshot,
                () -> new Guards.Replica(leads, connected, clockSkew),
                () -> now,
                (about, verdict) -> told.add(Scene.brief(verdict)));

        /** Its watches have expired, so what it missed is lost. */
        public void expire() {
            cursor = -1;
        }

        public void catchUp() {
            engine.setCurrent(false);
            engine.advanceTo(now);
            if (connected) {
                if (cursor < 0) {
                    list();
                }
                log.subList(cursor, log.size()).forEach(this::deliver);
                cursor = log.size();
                engine.setCurrent(true);
                door.budgets().notes().ifPresent(engine::recallNotes);
                engine.advanceTo(now);
            }
            snapshot = engine.snapshot();
        }

        public void act() {
            door.pass();
        }

        private void deliver(Change change) {
            if (change instanceof Change.Put put && put.object() instanceof Pod pod) {
                deliveredPods.add(pod);
            }
            engine.apply(change);
        }

        private void list() {
            for (ResourceKind kind : ResourceKind.values()) {
                engine.apply(new Change.ListBegins(kind));
                Stream<Change> items = kind == ResourceKind.EVENT
                        ? log.stream()
                        : all(Resource.class).map(Change.Put::new);
                items.filter(change -> change.kind() == kind).forEach(this::deliver);
                engine.apply(new Change.ListEnds(kind));
            }
            cursor = log.size();
        }
    }

    @Override
    public List<Resource> read(Lookup lookup) throws KubeException {
        interference.at("read");
        String prefix =
                lookup.kind() + "/" + (lookup.namespace().isEmpty() ? "" : lookup.namespace() + "/") + lookup.name();
        return objects.subMap(prefix, prefix + "~").values().stream()
                .filter(stored -> stored.decoded().subject().namespace().equals(lookup.namespace()))
                .filter(stored -> lookup.name().isEmpty()
                        ? lookup.labels().isEmpty()
                                || hasLabels(stored.manifest().tree(), lookup.labels())
                        : stored.decoded().subject().name().equals(lookup.name()))
                .map(Stored::decoded)
                .toList();
    }

    private static boolean hasLabels(Tree object, String selector) {
        return Stream.of(selector.split(","))
                .map(label -> label.split("="))
                .allMatch(label -> label.length == 1
                        ? object.has("metadata", "labels", label[0])
                        : object.text("metadata", "labels", label[0]).equals(label[1]));
    }

    /** Replaces the entry of a list that has the value under the key, or with no fields removes it. */
    private static void setEntry(Manifest object, String path, String key, String value, Map<String, ?> fields) {
        List<Object> entries = new ArrayList<>();
        JsonMap entry = new JsonMap().with(key, value);
        for (Tree other : object.tree().list(path.split("\\."))) {
            if (other.text(key).equals(value)) {
                entry.withAll(other.value());
            } else {
                entries.add(other.value());
            }
        }
        if (!fields.isEmpty()) {
            entries.add(entry.withAll(fields));
        }
        object.with(path, entries);
    }

    @Override
    public void write(Write write) throws KubeException {
        interference.at("write");
        Resource target = write.target();
        Stored stored = objects.get(keyOf(target));
        if (stored == null || !stored.decoded().equals(target)) {
            throw failure(stored == null ? 404 : 409);
        }
        if (write instanceof Write.TryAnnotation) {
            return;
        }
        if (write instanceof Write.EvictPod && budgetRefuses.test((Pod) target)) {
            throw new KubeException(409, "the pod's disruption budget", Duration.ZERO, RefusalReason.DISRUPTION_BUDGET);
        }
        Node node = target instanceof Pod pod ? (Node) get(ResourceKind.NODE, pod.node()) : null;
        writes.add(new Made(now, write, stored.decoded(), NodeState.of(node, true)));
        if (write instanceof Write.LabelNode label) {
            put(stored.manifest().label(Names.CACHE_READY, Boolean.toString(label.ready())));
        } else if (write instanceof Write.SetTaint) {
            setEntry(
                    stored.manifest(),
                    "spec.taints",
                    "key",
                    Names.UNFIT_TAINT,
                    write.steps().get(0).fields());
            put(stored.manifest());
        } else if (write instanceof Write.SetCondition) {
            setEntry(
                    stored.manifest(),
                    "status.conditions",
                    "type",
                    Names.UNFIT_CONDITION,
                    write.steps().get(0).fields());
            put(stored.manifest());
        } else if (write instanceof Write.EvictPod) {
            put(stored.manifest().with("metadata.deletionTimestamp", now.plusSeconds(30)));
        } else if (write instanceof Write.Annotate annotate) {
            for (int i = 0; i < annotate.patches().size(); i++) {
                if (i > 0) {
                    interference.at("halfWritten");
                }
                annotate.patches().get(i).forEach(stored.manifest()::annotation);
                put(stored.manifest());
            }
        } else if (write instanceof Write.FailPod fail) {
            Object ended = Json.object(
                    "exitCode", 1, "reason", fail.reason(), "message", fail.message(), "finishedAt", fail.at());
            put(stored.manifest()
                    .with("status.phase", "Failed")
                    .with(
                            "status.containerStatuses",
                            List.of(Map.of(
                                    "name",
                                    fail.target()
                                            .containers()
                                            .get(fail.target().containers().size() - 1)
                                            .name(),
                                    "state",
                                    Map.of("terminated", ended)))));
        } else {
            remove(target);
        }
        interference.at("written");
    }

    @Override
    public LedgerMap.Stored readLedger() throws KubeException {
        interference.at("readLedger");
        return storedLedger();
    }

    private LedgerMap.Stored storedLedger() {
        return new LedgerMap.Stored(Integer.toString(ledgerVersion), paused, ledger, false);
    }

    @Override
    public void swapLedger(LedgerMap.Stored read, String text) throws KubeException {
        interference.at("swapLedger");
        if (!read.equals(storedLedger())) {
            throw failure(409);
        }
        ledger = text;
        ledgerVersion++;
    }

    public static KubeException failure(int code) {
        return new KubeException(code, "the API server answered " + code, Duration.ZERO);
    }

    private static String keyOf(Resource object) {
        return object.kind() + "/" + object.subject().qualifiedName();
    }
}
