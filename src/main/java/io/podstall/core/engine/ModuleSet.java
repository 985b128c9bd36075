package io.podstall.core.engine;

import io.podstall.codec.Decoders;
import io.podstall.codec.ObjectDecoder;
import io.podstall.core.detect.Classifier;
import io.podstall.core.explain.Explainer;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Some modules, with the values that the configuration gives their settings. */
public record ModuleSet(List<FeatureModule> all, Map<Setting<?>, Object> values) {
    public ModuleSet(List<FeatureModule> all) {
        this(all, Map.of());
    }

    public <T> T get(Setting<T> setting) {
        return setting.type().cast(values.getOrDefault(setting, setting.fallback()));
    }

    public boolean concerns(Pod pod) {
        for (FeatureModule module : all) {
            if (module.concerns(pod)) {
                return true;
            }
        }
        return false;
    }

    public boolean isEvidence(Event event) {
        if (event.about().kind().equals(ResourceKind.POD.kind())
                && !event.reporter().equals(Names.REPORTER)) {
            for (FeatureModule module : all) {
                if (module.isEvidence(event)) {
                    return true;
                }
            }
        }
        return false;
    }

    public boolean isRelated(Event event) {
        return !event.about().kind().equals(ResourceKind.POD.kind())
                && !event.reporter().equals(Names.REPORTER)
                && all.stream().anyMatch(module -> module.isRelated(event));
    }

    public List<Kind> kinds() {
        return collect(FeatureModule::kinds);
    }

    public Map<ResourceKind, ResourceSpec<?>> resources() {
        Map<ResourceKind, ResourceSpec<?>> specs = new EnumMap<>(ResourceKind.class);
        Stream.concat(
                        ResourceSpec.core(collect(FeatureModule::podDecoders)).stream(),
                        collect(FeatureModule::resources).stream())
                .forEach(spec -> specs.put(spec.kind(), spec));
        return specs;
    }

    public Decoders decoders() {
        Map<ResourceKind, Supplier<ObjectDecoder>> byKind = new EnumMap<>(ResourceKind.class);
        resources().forEach((kind, spec) -> byKind.put(kind, spec.decoder()));
        return new Decoders(byKind);
    }

    public Explainer explainer(Classifier classifier) {
        return new Explainer(classifier, clues -> collect(module -> List.of(module.pasteReader(classifier, clues))));
    }

    public <T> List<T> collect(Function<FeatureModule, ? extends Collection<T>> part) {
        return all.stream().flatMap(module -> part.apply(module).stream()).toList();
    }
}
