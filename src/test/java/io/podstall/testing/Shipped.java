package io.podstall.testing;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.codec.Yamls;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules, dashboards and runbooks as they are in the project. */
public final class Shipped {
    public static final String RULES = "deploy/chart/files/alerts.yaml";
    public static final String ALERTMANAGER = "deploy/alertmanager.yaml";

    private Shipped() {}

    /** The chart's rule file, with some values set. It needs helm. */
    public static Tree chartRules(String values) throws IOException {
        String rendered = Shell.run(
                        Tools.require("helm"),
                        "template",
                        "deploy/chart",
                        "--kube-version=1.34.0",
                        "--show-only=templates/monitoring.yaml",
                        "--set=prometheusRule.enabled=true," + values)
                .ok();
        return documents(rendered).get(0).get("spec");
    }

    public static List<Tree> documents(String yaml) throws IOException {
        List<Tree> documents = new ArrayList<>();
        Yamls.forEachDocument(new StringReader(yaml), documents::add);
        return documents;
    }

    public static List<Tree> alerts() throws IOException {
        return documents(Files.readString(Path.of(RULES))).get(0).list("groups").stream()
                .flatMap(group -> group.list("rules").stream())
                .filter(rule -> rule.has("alert"))
                .toList();
    }

    public static List<Tree> dashboards() throws IOException {
        List<Tree> dashboards = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("dashboards"))) {
            for (Path file : files.toList()) {
                dashboards.add(Json.parse(Files.readString(file)));
            }
        }
        return dashboards;
    }

    /** The first group of each match. */
    public static Set<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
