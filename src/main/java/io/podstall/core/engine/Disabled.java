package io.podstall.core.engine;

import io.podstall.model.findings.Kind;
import java.util.List;

/** The findings that {@code detect.disabled} leaves out, each as Kind or Kind/Cause. */
public record Disabled(List<String> names) {
    public static final Setting<Disabled> SETTING =
            new Setting<>("detect.disabled", Disabled.class, new Disabled(List.of()));

    public boolean covers(Kind kind, String cause) {
        return !names.isEmpty() && (names.contains(kind.name()) || names.contains(kind + "/" + cause));
    }

    public List<String> notes() {
        return names.isEmpty() ? List.of() : List.of("left out by detect.disabled: " + String.join(", ", names) + ".");
    }
}
