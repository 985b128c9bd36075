package io.podstall.core.engine;

import java.util.List;
import java.util.Map;

/** The thresholds that {@code detect.overrides} gives some namespaces. */
public record Overrides(Map<String, Map<Setting<?>, Object>> byNamespace) {
    public static final Setting<Overrides> SETTING =
            new Setting<>("detect.overrides", Overrides.class, new Overrides(Map.of()));

    /** The settings that hold in one namespace. */
    public record Thresholds(ModuleSet usual, Map<Setting<?>, Object> own) {
        public static final Thresholds DEFAULTS = new Thresholds(new ModuleSet(List.of()), Map.of());

        public <T> T get(Setting<T> setting) {
            return setting.type().cast(own.getOrDefault(setting, usual.get(setting)));
        }
    }
}
