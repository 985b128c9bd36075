package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.config.Configuration;
import io.podstall.kube.Api;
import io.podstall.kube.Connection;
import io.podstall.kube.KubeException;
import io.podstall.kube.Target;
import io.podstall.model.Assessment;
import io.podstall.model.BadInputException;
import io.podstall.model.Dossier;
import io.podstall.model.GonePod;
import io.podstall.model.ObjectDossier;
import io.podstall.model.ObjectRef;
import io.podstall.model.Pod;
import io.podstall.model.ResourceKind;
import io.podstall.model.Text;
import io.podstall.report.DossierReport;
import io.podstall.report.JsonReport;
import io.podstall.report.ObjectReport;
import io.podstall.scan.LiveInput;
import io.podstall.scan.OneShotScan;
import io.podstall.scan.PodEventCollector;
import io.podstall.why.GonePods;
import io.podstall.why.ObjectScan;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description = "Say what is wrong with one pod, workload, node, namespace or claim, and what to do next.",
        footer = {
            "  podstall why web-1 -n shop",
            "  kubectl podstall why deploy/web",
            "  podstall why node/node-1",
            "  podstall why web-1 -f dump.json --now latest"
        })
final class WhyCommand extends Subcommand {
    private static final int MAX_NAMED = 5;

    @Parameters(
            paramLabel = "[TYPE/]NAME",
            description = "A pod, or a deploy/, sts/, ds/, job/, cronjob/, node/, ns/ or pvc/.")
    private String argument = "";

    @Mixin
    private final InputOptions input = new InputOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws KubeException, InterruptedException {
        ObjectRef object = ObjectRef.parse(argument);
        return object.type() == ObjectRef.Type.POD ? ofPod(object.name()) : ofOther(object);
    }

    private int ofOther(ObjectRef object) throws KubeException, InterruptedException {
        Configuration configuration = shared().configuration();
        ObjectScan look;
        Instant now;
        if (input.isLive()) {
            Connection connection = shared().connection();
            look = new ObjectScan(
                    object.in(requireNonNullElse(input.namespace(), connection.defaultNamespace())), configuration);
            look.read(connection);
            now = input.moment(look.scan, connection.clock().instant());
        } else {
            look = new ObjectScan(object.in(requireNonNullElse(input.namespace(), "")), configuration);
            now = input.readFiles(look.scan, err(), look::saved);
        }
        ObjectDossier dossier = look.dossier(now);
        output.print(dossier, dossier.assessment().notExamined(), ObjectReport::json, ObjectReport::render);
        return Main.exitCode(dossier.isInTrouble(), look.scan.mayHaveMissed());
    }

    /** With no cause to name, it could not tell. */
    private int ofGone(GonePod pod) {
        output.print(pod, List.of(), ObjectReport::json, ObjectReport::render);
        return Main.exitCode(!pod.explanation().clues().isEmpty(), true);
    }

    private int ofPod(String name) throws KubeException, InterruptedException {
        Configuration configuration = shared().configuration();
        PodEventCollector collector = new PodEventCollector(name);
        OneShotScan scan = new OneShotScan(configuration, null, collector);
        String namespace = input.namespace();
        Instant now;
        if (input.isLive()) {
            Connection connection = shared().connection();
            namespace = requireNonNullElse(namespace, connection.defaultNamespace());
            if (new Api(connection)
                    .getPatiently(Target.of(ResourceKind.POD, namespace, name))
                    .isPresent()) {
                new LiveInput(connection, namespace).readAround(name, scan);
            } else {
                GonePods.eventsOf(connection, namespace, name).forEach(collector);
            }
            now = input.moment(scan, connection.clock().instant());
        } else {
            now = input.readFiles(scan, err(), (kind, object) -> {});
            if (collector.pods().stream().anyMatch(pod -> pod.deletion() != null)) {
                scan.note("a pod that was trimmed of its volumes or finalizers looks safer to force than it is.");
            }
        }
        ObjectRef asked = new ObjectRef(ObjectRef.Type.POD, requireNonNullElse(namespace, ""), name);
        if (collector.pods().stream().noneMatch(asked::concerns)) {
            Optional<GonePod> gone = GonePods.lastIn(
                    collector.events().stream()
                            .filter(event -> asked.isIn(event.about().namespace()))
                            .toList(),
                    configuration.catalogue(),
                    now);
            if (gone.isPresent()) {
                return ofGone(gone.get());
            }
        }
        Assessment assessment = scan.assess(now);
        Dossier dossier = scan.dossier(choose(collector.pods(), name, namespace), assessment, collector.events());
        output.print(dossier, dossier.notExamined(), JsonReport::of, DossierReport::render);
        return Main.exitCode(!dossier.findings().isEmpty(), scan.mayHaveMissed());
    }

    private Pod choose(Collection<Pod> namesakes, String name, @Nullable String namespace) {
        List<Pod> wanted = namesakes.stream()
                .filter(pod -> namespace == null || pod.namespace().equals(namespace))
                .toList();
        if (wanted.size() == 1) {
            return wanted.get(0);
        }
        String namespaces =
                Text.some(namesakes.stream().map(Pod::namespace).sorted().toList(), MAX_NAMED);
        throw new BadInputException((wanted.isEmpty()
                        ? "there is no pod " + name + " in "
                                + (namespace == null ? "the input" : "namespace " + namespace)
                        : "several pods are named " + name)
                + (namesakes.isEmpty() ? "" : "; choose with -n from: " + namespaces));
    }
}
