package io.podstall.deploy;

import static io.podstall.deploy.Chart.helm;
import static io.podstall.deploy.Chart.objectsOf;
import static io.podstall.deploy.Chart.texts;
import static io.podstall.deploy.Chart.yaml;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.features.Modules;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Shell;
import io.podstall.testing.Shipped;
import io.podstall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Needs(Need.HELM)
@Execution(ExecutionMode.CONCURRENT)
class ChartIT {
    private static final String EVERYTHING =
            "agent.enabled=true,api.expose=true,serviceMonitor.enabled=true,podMonitor.enabled=true,"
                    + "prometheusRule.enabled=true,dashboards.enabled=true,networkPolicy.enabled=true,webhookSecret=hooks";

    @Test
    void itLintsAndItsSchemaRefusesMistakes() {
        assertThat(helm("lint", EVERYTHING).ok()).contains("0 chart(s) failed");
        assertThat(helm("template", "config.remediate.forceDeletePod.mode=on").err())
                .contains("enforce");
        assertThat(helm("template", "agent.enable=true").err()).contains("enable");
    }

    @Test
    void theSettingsThatRunbooksNameReachTheConfiguration() {
        String values = "config.detect.createFailureAfter=1m,config.detect.unschedulableAfter=1m,"
                + "config.detect.crashLoopRestarts=5,config.detect.stalledAfter=1h,"
                + "config.detect.disabled={Evicted,Stalled/NotReady}";

        assertThat(helm("template", values).ok()).contains("crashLoopRestarts: 5", "- Stalled/NotReady");
    }

    @Test
    void itsSchemaTakesEveryKeyInTheManual(@TempDir Path directory) throws IOException {
        String defaults = Shipped.matches("(?s)```yaml\\n(.*?)```", Files.readString(Path.of("docs/configuration.md")))
                .iterator()
                .next();
        Path values = Files.writeString(directory.resolve("values.yaml"), "config:\n" + defaults.indent(2));

        assertThat(Shell.run(Tools.require("helm"), "lint", "deploy/chart", "-f", values.toString())
                        .ok())
                .contains("0 chart(s) failed");
    }

    @ParameterizedTest
    @CsvSource({
        "removeOrphan,   ''",
        "forceDeletePod, delete pods;create configmaps;patch configmaps",
        "failCachePod,   patch pods/status;create configmaps;patch configmaps",
        "retryCache,     patch imagecaches;create configmaps;patch configmaps",
        "unwedgeCache,   delete pods;patch imagecaches;create configmaps;patch configmaps",
        "taintNode,      patch nodes;create configmaps;patch configmaps",
        "markNode,       patch nodes/status;create configmaps;patch configmaps",
        "movePod,        create pods/eviction;create configmaps;patch configmaps",
        "replaceStalePod, create pods/eviction;create configmaps;patch configmaps",
        "labelNode,      patch nodes;create configmaps;patch configmaps"
    })
    void itGrantsOnlyTheWritesThatAnEnforcedActionNeeds(String action, String writes) throws IOException {
        String values =
                "config.publish.events=false,config.publish.history=false,config.remediate." + action + ".mode=enforce";
        Stream<String> granted = Stream.concat(
                        objectsOf(values, "ClusterRole").stream(), objectsOf(values, "Role").stream())
                .filter(role -> !role.has("metadata", "annotations", "helm.sh/hook"))
                .flatMap(role -> role.list("rules").stream())
                .flatMap(rule -> rule.list("verbs").stream()
                        .map(verb -> verb.text() + " "
                                + rule.list("resources").get(0).text()))
                .filter(grant -> !grant.matches("(get|list|watch) .*|.* leases"));

        assertThat(granted.collect(joining(";"))).isEqualTo(writes);
    }

    @ParameterizedTest
    @CsvSource({
        "apps,  deployments,  list watch",
        "apps,  replicasets,  list watch",
        "batch, cronjobs,     list watch",
        "policy, poddisruptionbudgets, list watch",
        "apps,  statefulsets, list watch",
        "apps,  daemonsets,   list watch",
        "batch, jobs,         get list watch"
    })
    void itMayOnlyReadWorkloads(String group, String resource, String verbs) throws IOException {
        Stream<String> granted = objectsOf("rbac.create=true", "ClusterRole").get(0).list("rules").stream()
                .filter(rule -> texts(rule, "apiGroups").contains(group)
                        && texts(rule, "resources").contains(resource))
                .flatMap(rule -> texts(rule, "verbs").stream());

        assertThat(granted).containsExactly(verbs.split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                         | get,patch secrets podstall-history;get,patch,delete configmaps podstall-history
            {publish: {history: false}}                | ''
            {remediate: {labelNode: {mode: enforce}}}  | create configmaps;patch configmaps podstall-ledger;get,patch secrets podstall-history;get,patch,delete configmaps podstall-history
            """)
    void itMayWriteTheHistoryOnlyWhileThatIsStored(String config, String writes) throws IOException {
        assertThat(Chart.render("config: " + config).grants("podstall").stream()
                        .filter(grant -> grant.matches(".*(configmaps|secrets).*") && !grant.startsWith("get "))
                        .collect(joining(";")))
                .isEqualTo(writes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            null                                                        | {}
            {publish: null, detect: null, remediate: null, cache: null} | {}
            {publish: {events: null, history: null}}                    | {publish: {}}
            {publish: null, remediate: {forceDeletePod: null}}          | {remediate: {}}
            """)
    void aNullInTheConfigurationMeansPodstallsDefaultAndGrantsNoWrite(String config, String expected)
            throws IOException {
        Chart chart = Chart.render("{agent: {enabled: true}, prometheusRule: {enabled: true}, config: " + config + "}");
        String file = chart.first("ConfigMap").text("data", "podstall.yaml");

        assertThat(yaml(file)).isEqualTo(yaml(expected));
        assertThat(Configuration.parse("podstall.yaml", file, Modules.ALL).publish())
                .isEqualTo(Configuration.defaults(Modules.ALL).publish());
        assertThat(chart.grants("podstall")).allMatch(grant -> grant.matches("((get|list|watch),?)+ .*|.* leases.*"));
    }

    @Test
    void aSectionThatIsNullIsOff() throws IOException {
        Chart chart = Chart.render("""
                {agent: null, api: null, openshift: null, rbac: null, serviceAccount: null, serviceMonitor: null,
                 podMonitor: null, prometheusRule: null, dashboards: null, networkPolicy: null}
                """);

        assertThat(chart.objects())
                .extracting(object -> object.text("kind"))
                .containsExactlyInAnyOrder("ConfigMap", "Secret", "Deployment", "Service", "PodDisruptionBudget");
        assertThat(texts(chart.container("Deployment"), "args")).contains("--api-address=127.0.0.1:9811");
    }

    @ParameterizedTest
    @CsvSource({"'', podstall@", "v2, podstall:v2@"})
    void aDigestPinsTheImageOfBothComponents(String tag, String name) throws IOException {
        String digest = "sha256:" + "0f".repeat(32);
        Chart chart = Chart.render("{agent: {enabled: true}, image: {tag: '%s', digest: '%s'}}".formatted(tag, digest));

        assertThat(Stream.of("Deployment", "DaemonSet")
                        .map(kind -> chart.container(kind).text("image")))
                .containsOnly(name + digest);
    }

    @Test
    void aTlsSecretReachesTheApiAndTheDefaultLinks(@TempDir Path directory) throws IOException {
        String values = "{api: {expose: true, tlsSecret: cert}, prometheusRule: {enabled: true}}";
        Chart chart = Chart.render(values);

        assertThat(texts(chart.container("Deployment"), "args"))
                .contains("--api-tls-cert=/etc/podstall-tls/tls.crt", "--api-tls-key=/etc/podstall-tls/tls.key");
        assertThat(chart.container("Deployment").list("volumeMounts"))
                .contains(yaml("{name: tls, mountPath: /etc/podstall-tls, readOnly: true}"));
        assertThat(chart.pod("Deployment").list("volumes")).contains(yaml("{name: tls, secret: {secretName: cert}}"));
        assertThat(chart.all("Service").stream().flatMap(service -> service.list("spec", "ports").stream()))
                .extracting(port -> port.text("name") + ":" + port.text("appProtocol"))
                .containsExactlyInAnyOrder("metrics:", "api:https");
        assertThat(Shipped.matches("(\\w+://[^/]+)", chart.alerts().toString()))
                .containsExactly("https://localhost:9811");
        assertThat(Chart.notes(directory, values)).contains("https://localhost:9811");
        assertThat(Chart.notes(directory, "")).contains("http://localhost:9811");
    }

    @Test
    void anExposedApiSpeaksTlsUnlessPlainHttpIsAskedFor() throws IOException {
        Chart chart = Chart.render("{api: {expose: true}, config: null}");
        Chart plain = Chart.render("{api: {expose: true, plainHttp: true}, config: null}");

        assertThat(chart.first("Secret").texts("data")).containsOnlyKeys("ca.crt", "tls.crt", "tls.key");
        assertThat(chart.pod("Deployment").list("volumes"))
                .contains(yaml("{name: tls, secret: {secretName: podstall-api-tls}}"));
        assertThat(texts(chart.container("Deployment"), "args")).contains("--api-tls-cert=/etc/podstall-tls/tls.crt");
        assertThat(plain.objects().toString()).doesNotContain("tls");
        assertThat(helm("template", "api.plainHttp=true,api.tlsSecret=cert").err())
                .contains("contradict");
    }

    @Test
    void tlsLeavesChosenLinksAlone() throws IOException {
        Chart chart = Chart.render("""
                api: {tlsSecret: cert}
                prometheusRule: {enabled: true, runbookBase: 'http://wiki.example/', statusPageBase: 'http://page.example/'}
                """);

        assertThat(Shipped.matches("(\\w+://[^/]+)", chart.alerts().toString()))
                .containsExactly("http://page.example", "http://wiki.example");
    }

    @Test
    void eachMonitorHasItsOwnRelabelings() throws IOException {
        Chart chart = Chart.render("""
                serviceMonitor: {enabled: true, relabelings: [{targetLabel: a}], metricRelabelings: [{targetLabel: b}]}
                podMonitor: {enabled: true, relabelings: [{targetLabel: c}], metricRelabelings: [{targetLabel: d}]}
                """);
        String expected = "[{port: metrics, interval: 30s, honorLabels: true,"
                + " relabelings: [{targetLabel: %s}], metricRelabelings: [{targetLabel: %s}]}]";

        assertThat(chart.first("ServiceMonitor").get("spec", "endpoints"))
                .isEqualTo(yaml(expected.formatted("a", "b")));
        assertThat(chart.first("PodMonitor").get("spec", "podMetricsEndpoints"))
                .isEqualTo(yaml(expected.formatted("c", "d")));
    }

    @Test
    void enforcingTheSweepMakesTheHostPathWritableAndRollsThePods() throws IOException {
        Tree dry = objectsOf("agent.enabled=true", "DaemonSet").get(0).get("spec", "template");
        Tree enforced = objectsOf("agent.enabled=true,config.remediate.removeOrphan.mode=enforce", "DaemonSet")
                .get(0)
                .get("spec", "template");

        assertThat(Stream.of(dry, enforced)
                        .map(pod -> pod.list("spec", "containers")
                                .get(0)
                                .list("volumeMounts")
                                .get(1)
                                .text("readOnly")))
                .containsExactly("true", "false");
        assertThat(enforced.get("metadata", "annotations")).isNotEqualTo(dry.get("metadata", "annotations"));
    }

    @Test
    void rulesAndDashboardsArriveWhole() throws IOException {
        assertThat(Chart.render("", "--set", EVERYTHING + ",agent.enabled=false,api.plainHttp=true")
                        .alerts())
                .containsExactlyElementsOf(Shipped.alerts());
        assertThat(objectsOf(EVERYTHING, "ConfigMap").stream()
                        .filter(map -> map.has("metadata", "labels", "grafana_dashboard"))
                        .flatMap(map -> ((Map<?, ?>) map.get("data").value()).values().stream())
                        .map(json -> Json.parse(json.toString())))
                .containsExactlyInAnyOrderElementsOf(Shipped.dashboards());
    }

    @Test
    void theScopeSettingsReachTheConfiguration() {
        String values = "config.detect.nodeGroupLabels={rack},config.remediate.onlyNamespaces={ci},"
                + "config.detect.overrides[0].namespaces={batch},config.detect.overrides[0].stalledAfter=2h,"
                + "config.detect.catalogue[0].cause=MirrorStale,config.detect.catalogue[0].fromRegistry=true";

        assertThat(helm("template", values).ok()).contains("- rack", "- ci", "stalledAfter: 2h", "fromRegistry: true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            config.publish.ownerLabels={a.b,a-b}                  | both become the label label_a_b
            config.publish.ownerLabels={a,b,c,d,e,f,g,h,i}        | ownerLabels
            config.detect.overrides[0].stalledAfter=1h            | namespaces
            prometheusRule.severityByImpact.outage=critical       | outage
            prometheusRule.severityByImpact.down=very bad         | down
            prometheusRule.statusPageBase=https://podstall.example | statusPageBase
            prometheusRule.alertLabels.severity=page              | already have severity
            prometheusRule.alertLabels.team=a,config.publish.ownerLabels={team} | already have team
            prometheusRule.alertLabels.on-call=a                  | on-call
            image.digest=0f0f                                     | digest
            openshift.enabled=yes                                 | auto
            """)
    void mistakesAreRefused(String values, String complaint) {
        Shell rendering = helm("template", values);

        assertThat(rendering.exitCode()).isNotZero();
        assertThat(rendering.err()).contains(complaint);
    }

    @Test
    void bothMonitorsKeepTheNamespaceOfAFinding() throws IOException {
        assertThat(Stream.concat(
                        objectsOf(EVERYTHING, "ServiceMonitor").get(0).list("spec", "endpoints").stream(),
                        objectsOf(EVERYTHING, "PodMonitor").get(0).list("spec", "podMetricsEndpoints").stream()))
                .extracting(endpoint -> endpoint.text("honorLabels"))
                .containsExactly("true", "true");
    }

    @Test
    void thePlainManifestsAreThoseOfTheChart(@TempDir Path directory) throws IOException {
        ProcessBuilder generate = new ProcessBuilder("deploy/generate", directory.toString());
        generate.environment().put("PATH", Tools.path());
        Shell.run(generate, "").ok();

        for (String file : List.of("podstall.yaml", "agent.yaml")) {
            assertThat(Shipped.documents(Files.readString(Path.of("deploy/manifests", file))))
                    .as("run deploy/generate")
                    .containsExactlyInAnyOrderElementsOf(Shipped.documents(Files.readString(directory.resolve(file))));
        }
    }
}
