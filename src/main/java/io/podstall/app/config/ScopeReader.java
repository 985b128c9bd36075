package io.podstall.app.config;

import io.podstall.core.blame.BlameSettings;
import io.podstall.core.engine.Overrides;
import io.podstall.core.engine.Setting;
import io.podstall.model.objects.Names;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the settings that say what is examined, and who hears of it. */
final class ScopeReader {
    private static final int MAX_LABELS = 8;
    private static final Pattern LABEL_KEY =
            Pattern.compile("([a-z0-9.-]{1,253}/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");

    /** podstall's own labels, and those that Prometheus adds. */
    private static final Set<String> RESERVED = Set.of(
            "kind",
            "cause",
            "blame",
            "blame_kind",
            "audience",
            "namespace",
            "workload",
            "impact",
            "incident",
            "example",
            "example_kind",
            "example_namespace",
            "severity",
            "alertname",
            "cluster",
            "job",
            "instance",
            "pod",
            "container",
            "service",
            "endpoint");

    private ScopeReader() {}

    /** The settings are those that a namespace may have of its own, by their keys. */
    static Overrides overrides(
            Section list, Map<String, Setting<?>> settings, BiFunction<Setting<?>, Section, Object> read) {
        Map<String, Map<Setting<?>, Object>> byNamespace = new HashMap<>();
        for (Section entry : list.list()) {
            entry.allowing(Stream.concat(Stream.of("namespaces"), settings.keySet().stream())
                    .toList());
            Map<Setting<?>, Object> own = new HashMap<>();
            settings.forEach((key, setting) -> {
                if (entry.get(key).isPresent()) {
                    own.put(setting, read.apply(setting, entry.get(key)));
                }
            });
            for (Section namespace : entry.get("namespaces").nonEmptyList()) {
                if (byNamespace.put(namespace(namespace), Map.copyOf(own)) != null) {
                    throw namespace.error("this namespace is given twice");
                }
            }
        }
        return new Overrides(Map.copyOf(byNamespace));
    }

    static BlameSettings blame(Section nodeGroupLabels, Section ownerLabels) {
        Map<String, String> owners = new TreeMap<>();
        for (Section label : labels(ownerLabels)) {
            String name = prometheusName(label.text());
            if (owners.containsValue(name)) {
                throw label.error("an earlier label is also named " + name + " in Prometheus");
            }
            owners.put(label.text(), name);
        }
        return new BlameSettings(
                labels(nodeGroupLabels).stream().map(Section::text).toList(), Collections.unmodifiableMap(owners));
    }

    static Set<String> namespaces(Section list) {
        return list.list().stream().map(ScopeReader::namespace).collect(Collectors.toUnmodifiableSet());
    }

    /** A name that matches no namespace, such as a pattern, would do nothing. */
    private static String namespace(Section name) {
        if (!Names.isNamespace(name.text())) {
            throw name.expected("the name of one namespace");
        }
        return name.text();
    }

    private static List<Section> labels(Section list) {
        List<Section> keys = list.listOfAtMost(MAX_LABELS, "labels");
        for (Section key : keys) {
            if (!LABEL_KEY.matcher(key.text()).matches()) {
                throw key.expected("the key of a label");
            }
        }
        return keys;
    }

    /** A key that cannot be used as it is gets the name that kube-state-metrics gives it. */
    private static String prometheusName(String key) {
        if (key.matches("[a-zA-Z]\\w*") && !RESERVED.contains(key)) {
            return key;
        }
        String words = key.replaceAll("\\W", "_").replaceAll("([a-z0-9])([A-Z])", "$1_$2");
        return "label_" + words.toLowerCase(Locale.ROOT);
    }
}
