package io.podstall.core.blame;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.core.engine.Engine;
import io.podstall.features.Modules;
import io.podstall.features.volumes.Claim;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Incident;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerDetail;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeImages;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.PodConditions;
import io.podstall.model.objects.PodStatus;
import io.podstall.model.objects.PodTraits;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Resources;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Truth;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Plants one to three culprits in random fleets, among recent successes and old pods, and expects exactly those to be blamed. */
class PlantedCulpritsTest {
    private static final int FLEETS = Integer.getInteger("fleets", 1000);
    private static final Engine.Settings SETTINGS =
            Configuration.defaults(Modules.ALL).engine();
    private static final Instant BEGAN = at(0);

    /** In the order in which they stop a pod. */
    private enum Fault {
        LOST,
        ATTACH,
        NETWORK,
        PULL,
        TAG
    }

    /** What a new pod is given. The driver is empty for most. */
    private record Launch(int app, Node node, String registry, String driver) {
        String image() {
            return registry + "/app" + app + ":2";
        }
    }

    private record Culprit(Blame blame, Fault fault, Predicate<Launch> hits, UnaryOperator<Launch> aim) {}

    @Test
    void exactlyThoseAreBlamedInNineteenOfTwentyFleets() throws IOException {
        List<String> wrong = IntStream.range(0, FLEETS)
                .mapToObj(seed -> new RandomFleet(seed).mismatch())
                .flatMap(Optional::stream)
                .toList();

        Files.writeString(
                Path.of("target/planted-culprits.txt"),
                (FLEETS - wrong.size()) + " of " + FLEETS + "\n" + String.join("\n", wrong) + "\n");
        assertThat(wrong).hasSizeLessThanOrEqualTo(FLEETS / 20);
    }

    private static final class RandomFleet {
        private final int seed;
        private final Random random;
        private final Engine engine = new Engine(SETTINGS, io.podstall.core.engine.Observer.NONE);
        private final List<Node> nodes = new ArrayList<>();
        private final List<Culprit> culprits = new ArrayList<>();
        private int pods;

        RandomFleet(int seed) {
            this.seed = seed;
            random = new Random(seed * 7919L + 1);
            int size = (int) Math.round(10 * Math.pow(500, random.nextDouble()));
            int pools = 2 + random.nextInt(Math.min(12, size / 5));
            for (int n = 0; n < size; n++) {
                int pool = Math.min(random.nextInt(pools), random.nextInt(pools + 2));
                nodes.add(node(
                        "node-" + n,
                        Map.of(
                                Fleets.ZONE,
                                "zone-" + random.nextInt(3),
                                Fleets.POOL,
                                "pool-" + pool,
                                "node.kubernetes.io/instance-type",
                                "type-" + pool / 2),
                        Map.of("kubeletVersion", random.nextInt(5) == 0 ? "v1.35.1" : "v1.34.3"),
                        Truth.TRUE));
            }
            for (int wanted = 1 + random.nextInt(3);
                    culprits.size() < wanted
                            && culprits.stream()
                                    .noneMatch(culprit -> culprit.blame().equals(Blame.CLUSTER)); ) {
                Culprit next = culprit();
                if (culprits.stream()
                        .noneMatch(other ->
                                other.blame().equals(next.blame()) || swallows(other, next) || swallows(next, other))) {
                    culprits.add(next);
                }
            }
        }

        /** Nothing can tell a culprit from a wider one that includes it and stops its pods no later, and a cluster with no network shows no other. */
        private boolean swallows(Culprit wide, Culprit narrow) {
            if (wide.blame().equals(Blame.CLUSTER)) {
                return true;
            }
            return wide.fault().compareTo(narrow.fault()) <= 0
                    && IntStream.range(0, 20)
                            .allMatch(i -> wide.hits().test(narrow.aim().apply(launch())));
        }

        private Culprit culprit() {
            Node node = any(nodes);
            Fault ofNodes = any(List.of(Fault.NETWORK, Fault.PULL, Fault.LOST));
            return switch (random.nextInt(11)) {
                case 0, 1 -> onNodes(new Blame(Blame.Kind.NODE, node.name()), ofNodes, List.of(node));
                case 2, 3, 4 -> {
                    String key = any(List.of(Fleets.ZONE, Fleets.POOL, "kubeletVersion"));
                    Function<Node, String> value =
                            one -> one.labels().getOrDefault(key, one.versions().get(key));
                    List<Node> group = nodes.stream()
                            .filter(one -> value.apply(one).equals(value.apply(node)))
                            .toList();
                    yield group.size() < 3 || group.size() > nodes.size() * 2 / 3
                            ? culprit()
                            : onNodes(new Blame(Blame.Kind.NODE_GROUP, key + "=" + value.apply(node)), ofNodes, group);
                }
                case 5, 6 -> {
                    String host = registryOf(random.nextInt(4));
                    yield new Culprit(
                            new Blame(Blame.Kind.REGISTRY, host),
                            Fault.PULL,
                            pod -> pod.registry().equals(host),
                            pod -> new Launch(pod.app(), pod.node(), host, pod.driver()));
                }
                case 7 ->
                    new Culprit(
                            new Blame(Blame.Kind.STORAGE_DRIVER, "disk.example"),
                            Fault.ATTACH,
                            pod -> pod.driver().equals("disk.example"),
                            pod -> new Launch(pod.app(), pod.node(), pod.registry(), "disk.example"));
                case 8, 9 -> {
                    Launch typo = new Launch(1000 + random.nextInt(1000), node, registryOf(0), "");
                    yield new Culprit(
                            new Blame(Blame.Kind.IMAGE, typo.image()),
                            Fault.TAG,
                            pod -> pod.app() == typo.app(),
                            pod -> new Launch(typo.app(), pod.node(), typo.registry(), ""));
                }
                default -> new Culprit(Blame.CLUSTER, Fault.NETWORK, pod -> true, pod -> pod);
            };
        }

        private Culprit onNodes(Blame blame, Fault fault, List<Node> members) {
            Set<String> names = members.stream().map(Node::name).collect(Collectors.toSet());
            return new Culprit(
                    blame,
                    fault,
                    pod -> names.contains(pod.node().name()),
                    pod -> new Launch(pod.app(), any(members), pod.registry(), pod.driver()));
        }

        Optional<String> mismatch() {
            for (Node node : nodes) {
                boolean lost = culprits.stream()
                        .anyMatch(culprit ->
                                culprit.fault() == Fault.LOST && culprit.hits().test(new Launch(0, node, "", "")));
                engine.apply(
                        new Change.Put(lost ? node(node.name(), node.labels(), node.versions(), Truth.UNKNOWN) : node));
            }
            engine.apply(new Change.ListEnds(ResourceKind.NODE));
            IntStream.range(0, 40).forEach(i -> put(launch(), null, BEGAN.minusSeconds(86_400)));
            for (Culprit culprit : culprits) {
                int count = culprit.blame().kind().isWide() ? 15 + random.nextInt(60) : 4 + random.nextInt(8);
                IntStream.range(0, count).forEach(i -> attempt(culprit.aim().apply(launch())));
            }
            IntStream.range(0, 30 + random.nextInt(150)).forEach(i -> attempt(launch()));
            engine.advanceTo(at(1200));

            Set<Blame> planted = culprits.stream().map(Culprit::blame).collect(Collectors.toSet());
            List<Blame> blamed = engine.snapshot().findingsView().incidents().stream()
                    .map(Incident::blame)
                    .toList();
            return blamed.size() == planted.size() && blamed.containsAll(planted)
                    ? Optional.empty()
                    : Optional.of("seed " + seed + ", " + nodes.size() + " nodes: "
                            + culprits.stream()
                                    .map(culprit -> culprit.blame().name() + " " + culprit.fault())
                                    .toList() + " gave "
                            + Text.some(blamed.stream().map(Blame::name).toList(), 6));
        }

        /** The earliest stage that some culprit breaks is where the pod fails. */
        private void attempt(Launch launch) {
            Fault fault = Stream.of(Fault.values())
                    .filter(stage -> culprits.stream()
                            .anyMatch(culprit ->
                                    culprit.fault() == stage && culprit.hits().test(launch)))
                    .findFirst()
                    .orElse(null);
            put(
                    launch,
                    fault,
                    fault == Fault.LOST ? BEGAN.minusSeconds(86_400) : BEGAN.plusSeconds(random.nextInt(900)));
        }

        private void put(Launch launch, Fault fault, Instant began) {
            String name = "pod-" + pods++;
            String namespace = "team-" + launch.app() % 8;
            ContainerState state = fault == null || fault == Fault.LOST
                    ? ContainerState.RUNNING
                    : fault == Fault.PULL
                            ? new Waiting("ErrImagePull", random.nextBoolean() ? Fleets.REFUSED : Fleets.THROTTLED)
                            : fault == Fault.TAG
                                    ? new Waiting("ErrImagePull", "manifest unknown")
                                    : new Waiting("ContainerCreating", "");
            PodStatus status = new PodStatus(
                    state.equals(ContainerState.RUNNING) ? Phase.RUNNING : Phase.PENDING,
                    began,
                    began,
                    began,
                    Truth.UNREPORTED,
                    began,
                    PodStatus.Writer.UNKNOWN,
                    PodStatus.Writer.UNKNOWN,
                    false,
                    "",
                    "",
                    PodConditions.NONE);
            Pod pod = new Pod(
                    name,
                    namespace,
                    name,
                    "1",
                    began,
                    new Workload(namespace, "ReplicaSet", "app" + launch.app(), "abc", null),
                    null,
                    fault == Fault.LOST ? new Pod.Deletion(BEGAN, 30, List.of()) : null,
                    launch.node().name(),
                    status,
                    List.of(new Container(
                            "main",
                            launch.image(),
                            false,
                            Container.Restart.ALWAYS,
                            state,
                            null,
                            false,
                            ContainerDetail.NONE)),
                    new PodTraits(
                            false,
                            launch.driver().isEmpty() ? List.of() : List.of(name),
                            "",
                            null,
                            false,
                            List.of(),
                            "",
                            Map.of(),
                            Resources.NONE,
                            null,
                            null));
            engine.apply(new Change.Put(pod));
            if (!launch.driver().isEmpty()) {
                engine.apply(new Change.Put(new Claim(
                        new Subject("PersistentVolumeClaim", namespace, name, name),
                        "pv-" + name,
                        null,
                        launch.driver(),
                        null)));
            }
            if (fault == Fault.NETWORK || fault == Fault.ATTACH) {
                engine.apply(new Change.Put(new Event(
                        name,
                        pod.subject(),
                        "",
                        "",
                        fault == Fault.NETWORK ? "FailedCreatePodSandBox" : "FailedAttachVolume",
                        fault == Fault.NETWORK
                                ? Fleets.NO_NETWORK
                                : "AttachVolume.Attach failed for volume \"pv-" + name + "\" : timed out",
                        began,
                        began,
                        1)));
            }
        }

        private Launch launch() {
            int app = random.nextInt(60);
            return new Launch(
                    app,
                    any(nodes),
                    registryOf(app % 4),
                    app % 5 == 0 ? "disk.example" : app % 5 == 1 ? "file.example" : "");
        }

        private static String registryOf(int number) {
            return "registry-" + number + ".example";
        }

        private static Node node(String name, Map<String, String> labels, Map<String, String> versions, Truth ready) {
            Instant old = BEGAN.minusSeconds(900_000);
            return new Node(
                    new Subject("Node", "", name, name),
                    "1",
                    old,
                    false,
                    labels,
                    new Node.Condition(ready, old, ""),
                    old,
                    false,
                    new NodeImages(Set.of(), false),
                    List.of(),
                    versions,
                    Times.NEVER,
                    false,
                    List.of(),
                    Resources.NONE,
                    NodeMarks.NONE);
        }

        private <T> T any(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
