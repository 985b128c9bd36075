package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.app.config.Configuration;
import io.podstall.app.leads.LeadFinder;
import io.podstall.app.leads.LeadSource;
import io.podstall.app.leads.LiveLeads;
import io.podstall.app.leads.SavedLeads;
import io.podstall.app.scan.LiveInput;
import io.podstall.app.scan.OneShotScan;
import io.podstall.app.scan.PodEventCollector;
import io.podstall.app.why.GonePod;
import io.podstall.app.why.GonePods;
import io.podstall.app.why.ObjectDetails;
import io.podstall.app.why.ObjectReport;
import io.podstall.app.why.ObjectScan;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.Tree;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Leads;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Text;
import io.podstall.output.report.JsonReport;
import io.podstall.output.report.LeadsReport;
import io.podstall.output.report.PodDetailsReport;
import io.podstall.output.report.PodSummary;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "why",
        description =
                "Say what is wrong with one pod, workload, node, namespace, claim or ImageCache, and what to do next.",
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
            description = "A pod, or a deploy/, sts/, ds/, job/, cronjob/, node/, ns/, pvc/ or imagecache/.")
    private String argument = "";

    @Option(
            names = "--logs",
            paramLabel = "LINES",
            order = 5,
            parameterConsumer = LogLines.class,
            description =
                    "How many telling lines of a failed run's log to show; 0 reads no log. Default: ${DEFAULT-VALUE}.")
    private int logLines = LogLines.USUAL;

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
        LeadSource source;
        Instant now;
        if (input.isLive()) {
            Connection connection = shared().connection();
            look = new ObjectScan(
                    object.in(requireNonNullElse(input.namespace(), connection.defaultNamespace())), configuration);
            look.read(connection);
            source = new LiveLeads(new Api(connection));
            now = input.moment(look.scan, connection.clock().instant());
        } else {
            look = new ObjectScan(object.in(requireNonNullElse(input.namespace(), "")), configuration);
            SavedLeads saved = new SavedLeads(look.scan.logs, object.name());
            source = saved;
            BiConsumer<String, Tree> onObject = look::saved;
            now = input.readFiles(look.scan, err(), onObject.andThen(saved::saved));
        }
        ObjectDetails found = look.details(now);
        Leads leads = finder(source, look.scan).find(found.findingsView(), found.unwell());
        ObjectDetails details = found.with(leads);
        output.print(
                details,
                details.findingsView().notExamined(),
                shown -> LeadsReport.json(ObjectReport.json(shown), leads),
                (shown, terminal) -> ObjectReport.render(shown, leads, terminal));

        return Main.exitCode(details.isInTrouble(), look.scan.mayHaveMissed());
    }

    private LeadFinder finder(LeadSource source, OneShotScan scan) {
        return new LeadFinder(source, new LeadFinder.LogUse(logLines > 0, logLines), scan::pods);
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
        LeadSource source;
        Instant now;
        if (input.isLive()) {
            Connection connection = shared().connection();
            source = new LiveLeads(new Api(connection));
            namespace = requireNonNullElse(namespace, connection.defaultNamespace());
            if (new Api(connection)
                    .getWithRetries(Target.of(ResourceKind.POD, namespace, name))
                    .isPresent()) {
                new LiveInput(connection, namespace).readAround(name, scan);
            } else {
                GonePods.eventsOf(connection, namespace, name).forEach(collector);
            }
            now = input.moment(scan, connection.clock().instant());
        } else {
            SavedLeads saved = new SavedLeads(scan.logs, name);
            source = saved;
            now = input.readFiles(scan, err(), saved::saved);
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
                    configuration,
                    now);
            if (gone.isPresent()) {
                return ofGone(gone.get());
            }
        }
        FindingsView findingsView = scan.assess(now);
        PodDetails found = scan.details(choose(collector.pods(), name, namespace), findingsView, collector.events());
        Leads leads = new PodSummary(found).isWell()
                ? Leads.NONE
                : finder(source, scan).find(found);
        PodDetails details = found.with(leads);
        output.print(
                details,
                details.notExamined(),
                shown -> LeadsReport.json(JsonReport.of(shown), leads),
                (shown, terminal) -> PodDetailsReport.render(shown, leads, terminal));

        return Main.exitCode(new PodSummary(details).isInTrouble(), scan.mayHaveMissed());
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
        String where = namespace == null ? "the input" : "namespace " + namespace;
        String problem =
                wanted.isEmpty() ? "there is no pod " + name + " in " + where : "several pods are named " + name;
        throw new BadInputException(problem + (namesakes.isEmpty() ? "" : "; choose with -n from: " + namespaces));
    }
}
