package io.podstall.core.engine;

import io.podstall.codec.PodDecoderExtension;
import io.podstall.core.detect.Classifier;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import java.util.List;
import java.util.Map;

/** One feature: all that the rest of podstall knows of it. It holds no state; what {@link #install} adds may. */
public interface FeatureModule {
    List<Kind> kinds();

    /** Adds its detectors and reconcilers to one engine. */
    void install(ModuleContext context);

    /** Whether its detectors or repairs may have anything to say of the pod. Most pods should concern no module. */
    default boolean concerns(Pod pod) {
        return false;
    }

    /** Whether its detectors need this Event of a pod. */
    default boolean isEvidence(Event event) {
        return false;
    }

    /** Whether it needs this Event of something that is no pod. */
    default boolean isRelated(Event event) {
        return false;
    }

    /** Those that it needs beyond {@link ResourceSpec#core}. */
    default List<ResourceSpec<?>> resources() {
        return List.of();
    }

    default List<PodDecoderExtension> podDecoders() {
        return List.of();
    }

    default List<Setting<?>> settings() {
        return List.of();
    }

    /** Each with its default mode and budget. A budget that is not unlimited can be set. */
    default Map<RepairType, RepairSettings.Rule> repairTypes() {
        return Map.of();
    }

    default PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new PasteReader() {};
    }
}
