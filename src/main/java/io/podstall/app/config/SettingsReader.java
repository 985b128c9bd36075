package io.podstall.app.config;

import static java.util.Objects.requireNonNull;

import io.podstall.core.engine.Disabled;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleSet;
import io.podstall.core.engine.Overrides;
import io.podstall.core.engine.Setting;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.RepairSettings;
import io.podstall.features.start.StartModule;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the settings and repairs that modules declare, and refuses any key that nothing declares. */
final class SettingsReader {
    private static final Set<String> PROTECTED_BY_DEFAULT = Set.of("kube-system");

    private static final List<String> OTHER_KEYS = List.of(
            "detect.catalogue",
            "remediate.protectedNamespaces",
            "detect.overrides",
            "detect.nodeGroupLabels",
            "remediate.onlyNamespaces",
            "publish.ownerLabels",
            "publish.events",
            "publish.history",
            "publish.webhooks");

    /** The agents apply it, and often do not know whose directory they have found. */
    private static final Set<String> NOT_BY_NAMESPACE = Set.of("detect.orphanAfter");

    private final Section root;
    private final List<Kind> kinds;
    private final Map<RepairType, RepairSettings.Rule> defaultRules = new HashMap<>();
    private final Map<Setting<?>, Object> values = new HashMap<>();

    SettingsReader(Section root, ModuleSet modules) {
        this.root = root;
        this.kinds = modules.kinds();
        modules.all().forEach(module -> defaultRules.putAll(module.repairTypes()));
        List<Setting<?>> settings = new ArrayList<>(modules.collect(FeatureModule::settings));
        settings.add(Engine.HEALTH_HYSTERESIS);
        settings.add(Disabled.SETTING);
        Set<String> keys = new TreeSet<>(OTHER_KEYS);
        settings.forEach(setting -> keys.add(setting.path()));
        defaultRules.forEach(
                (repairType, rule) -> keysOf(rule).forEach(key -> keys.add("remediate." + repairType + "." + key)));
        checkKeys(root, keys);
        settings.forEach(setting -> values.put(setting, value(setting)));
        Section detect = root.get("detect");
        Map<String, Setting<?>> thresholds = new TreeMap<>();
        for (Setting<?> setting : modules.collect(FeatureModule::settings)) {
            if (setting.path().matches("detect\\.\\w+") && !NOT_BY_NAMESPACE.contains(setting.path())) {
                thresholds.put(setting.path().substring("detect.".length()), setting);
            }
        }
        values.put(Overrides.SETTING, ScopeReader.overrides(detect.get("overrides"), thresholds, this::read));
        Section ownerLabels = root.get("publish").get("ownerLabels");
        values.put(Engine.BLAME, ScopeReader.blame(detect.get("nodeGroupLabels"), ownerLabels));
    }

    Map<Setting<?>, Object> values() {
        return Map.copyOf(values);
    }

    RepairSettings repairSettings() {
        Section remediate = root.get("remediate");
        Map<RepairType, RepairSettings.Rule> rules = new HashMap<>(defaultRules);
        rules.replaceAll((repairType, defaults) -> rule(remediate.get(repairType.name()), defaults));
        return new RepairSettings(
                remediate.get("protectedNamespaces").or(PROTECTED_BY_DEFAULT, ScopeReader::namespaces),
                Map.copyOf(rules),
                ScopeReader.namespaces(remediate.get("onlyNamespaces")));
    }

    private static Stream<String> keysOf(RepairSettings.Rule rule) {
        return Stream.concat(
                Stream.of("mode"),
                Map.of("perHour", rule.perHour(), "perNodePerHour", rule.perNodePerHour()).entrySet().stream()
                        .filter(budget -> budget.getValue() != RepairSettings.UNLIMITED)
                        .map(Map.Entry::getKey));
    }

    private static void checkKeys(Section section, Set<String> paths) {
        Map<String, Set<String>> below = new TreeMap<>();
        for (String path : paths) {
            String[] parts = path.split("\\.", 2);
            below.computeIfAbsent(parts[0], key -> new TreeSet<>())
                    .addAll(List.of(parts).subList(1, parts.length));
        }
        if (!below.isEmpty()) {
            section.allowing(List.copyOf(below.keySet()));
            below.forEach((key, rest) -> checkKeys(section.get(key), rest));
        }
    }

    private Object value(Setting<?> setting) {
        Section at = root;
        for (String key : setting.path().split("\\.", -1)) {
            at = at.get(key);
        }
        return read(setting, at);
    }

    private Object read(Setting<?> setting, Section at) {
        Map<Class<?>, Function<Section, Object>> readers = Map.ofEntries(
                Map.entry(Duration.class, Section::duration),
                Map.entry(Integer.class, Section::count),
                Map.entry(Boolean.class, Section::flag),
                Map.entry(Disabled.class, this::disabled));
        return at.or(setting.fallback(), requireNonNull(readers.get(setting.type())));
    }

    /** A misspelt name would leave nothing out, and the alert that it was meant for would page. */
    private Disabled disabled(Section list) {
        List<String> valid = new ArrayList<>();
        for (Kind kind : kinds) {
            valid.add(kind.name());
            kind.causes().keySet().forEach(cause -> valid.add(kind + "/" + cause));
        }
        CatalogueReader.read(root.get("detect").get("catalogue"))
                .entries()
                .forEach(entry ->
                        valid.add(StartModule.KIND + "/" + entry.cause().name()));
        for (Section name : list.list()) {
            if (!valid.contains(name.text())) {
                throw name.expected(
                        "a kind or Kind/Cause, such as " + Spelling.nearest(Text.clip(name.text(), 80), valid));
            }
        }
        return new Disabled(list.list().stream().map(Section::text).distinct().toList());
    }

    private static RepairSettings.Rule rule(Section rule, RepairSettings.Rule defaults) {
        return new RepairSettings.Rule(
                rule.get("mode").or(defaults.mode(), mode -> mode.oneOf(List.of(Mode.values()))),
                rule.get("perHour").or(defaults.perHour(), Section::count),
                rule.get("perNodePerHour").or(defaults.perNodePerHour(), Section::count));
    }
}
