package io.podstall.app.leads;

import static java.util.stream.Collectors.joining;

import io.podstall.codec.JsonMap;
import io.podstall.codec.Tree;
import io.podstall.model.util.Redaction;
import io.podstall.model.util.SecretValues;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The differences between two pod templates, one line for each, as in "env QUEUE_PORT: 5672 → 5673". */
final class TemplateDiff {
    private static final int MAX_LINES = 6;
    private static final int MAX_VALUE_LENGTH = 100;

    /** So much of what two long values share is shown around the part in which they differ. */
    private static final int CONTEXT = 30;

    /** No argument can hold it. */
    private static final String BETWEEN_WORDS = "\0";

    private static final Set<String> OF_THE_CONTROLLER =
            Set.of("pod-template-hash", "kubectl.kubernetes.io/restartedAt", "creationTimestamp", "$patch");

    /** From the likeliest to break a pod. All else comes after these, and labels and annotations last. */
    private static final List<String> USUAL = List.of(
            "env",
            "envFrom",
            "command",
            "args",
            "image",
            "volumes",
            "volumeMounts",
            "securityContext",
            "livenessProbe",
            "readinessProbe",
            "startupProbe",
            "resources");

    /** Words of the symptoms that point to a field whose own name they do not hold. */
    private static final Map<String, String> HINTS = Map.of(
            "livenessProbe",
            "liveness probe",
            "readinessProbe",
            "readiness probe",
            "startupProbe",
            "startup probe",
            "resources",
            "memory limit|it requests|quota",
            "image",
            "pull",
            "affinity",
            "affinity",
            "nodeSelector",
            "nodeselector",
            "tolerations",
            "taint",
            "serviceAccountName",
            "service ?account");

    /** Where a value is. The container is empty for the pod's own fields, and the name for a field that is no list of named things. */
    private record Place(String container, String field, String name, String path) {
        Place below(String key) {
            return field.isEmpty()
                    ? new Place(container, key, name, path)
                    : new Place(container, field, name, path.isEmpty() ? key : path + "." + key);
        }

        String label(boolean withContainer) {
            String within = path.equals("value") ? "" : path;
            String what = name.isEmpty()
                    ? field + (within.isEmpty() ? "" : "." + within)
                    : (field + " " + name + " " + within).strip();
            return withContainer && !container.isEmpty() ? "container " + container + ", " + what : what;
        }

        /** The name of a Secret or of its key is none. */
        boolean isSecret() {
            return path.contains("httpHeaders")
                    || ((field.equals("env") || field.startsWith("annotation"))
                            && !path.startsWith("valueFrom")
                            && SecretValues.isSecretName(name));
        }
    }

    private record Difference(
            Place place, @Nullable String before, @Nullable String after) {}

    private TemplateDiff() {}

    static List<String> between(Tree before, Tree after, String symptoms) {
        Map<Place, String> old = flatten(before);
        Map<Place, String> present = flatten(after);
        Set<Place> places = new LinkedHashSet<>(present.keySet());
        places.addAll(old.keySet());
        boolean severalContainers = places.stream()
                        .map(Place::container)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .count()
                > 1;
        String lowerCase = symptoms.toLowerCase(Locale.ROOT);
        List<String> lines = places.stream()
                .filter(place -> !Objects.equals(old.get(place), present.get(place)))
                .map(place -> new Difference(place, old.get(place), present.get(place)))
                .sorted(Comparator.comparing((Difference one) -> !isQuoted(one, lowerCase))
                        .thenComparing(one -> !isHinted(one, lowerCase))
                        .thenComparingInt(TemplateDiff::usualRank))
                .map(one -> one.place().label(severalContainers) + ": " + values(one))
                .toList();
        return lines.size() <= MAX_LINES
                ? lines
                : Stream.concat(
                                lines.stream().limit(MAX_LINES - 1),
                                Stream.of("and " + (lines.size() - MAX_LINES + 1) + " more"))
                        .toList();
    }

    /** The failure names the new value, or the variable. */
    private static boolean isQuoted(Difference one, String symptoms) {
        return Stream.of(
                        one.after(),
                        one.place().field().equals("env") ? one.place().name() : null)
                .anyMatch(word -> word != null
                        && word.length() > 2
                        && Pattern.compile(
                                        "(?<![a-z\\d])" + Pattern.quote(word.toLowerCase(Locale.ROOT)) + "(?![a-z\\d])")
                                .matcher(symptoms)
                                .find());
    }

    private static boolean isHinted(Difference one, String symptoms) {
        return Optional.ofNullable(HINTS.get(one.place().field()))
                .filter(words -> Pattern.compile(words).matcher(symptoms).find())
                .isPresent();
    }

    private static int usualRank(Difference one) {
        String field = one.place().field();
        return USUAL.contains(field)
                ? USUAL.indexOf(field)
                : USUAL.size() + (field.matches("label|annotation") ? 1 : 0);
    }

    private static String values(Difference one) {
        String before = shown(one.place(), one.before());
        String after = shown(one.place(), one.after());
        if (before.equals(after)) {
            return "changed, and is masked";
        }
        int same = Arrays.mismatch(before.toCharArray(), after.toCharArray());
        boolean isLong = Math.max(before.length(), after.length()) > MAX_VALUE_LENGTH && same > CONTEXT;
        return Stream.of(before, after)
                .map(value -> isLong ? "…" + value.substring(same - CONTEXT) : value)
                .map(value -> value.length() > MAX_VALUE_LENGTH ? value.substring(0, MAX_VALUE_LENGTH) + "…" : value)
                .collect(joining(" → "));
    }

    private static String shown(Place place, @Nullable String value) {
        if (value == null || value.isEmpty()) {
            return value == null ? "(none)" : "(empty)";
        }
        if (place.isSecret()) {
            return Redaction.MASK;
        }
        // A digest, or the hash in an object's name, looks generated too.
        return place.field().matches("env|command|args|annotation|lifecycle|\\w+Probe")
                        && !place.path().startsWith("valueFrom")
                ? SecretValues.maskArguments(List.of(value.split(BETWEEN_WORDS, -1)))
                : Redaction.mask(value.replace(BETWEEN_WORDS, " "));
    }

    private static Map<Place, String> flatten(Tree template) {
        Map<Place, String> values = new LinkedHashMap<>();
        for (String field : List.of("label", "annotation")) {
            template.texts("metadata", field + "s").forEach((key, value) -> {
                if (!OF_THE_CONTROLLER.contains(key)) {
                    values.put(new Place("", field, key, ""), value);
                }
            });
        }
        JsonMap.of(template.get("spec").value()).forEach((field, value) -> {
            if (field.matches("containers|initContainers")) {
                template.list("spec", field)
                        .forEach(container ->
                                addFields(new Place(container.text("name"), "", "", ""), container, values));
            } else if (!field.equals("serviceAccount")) {
                add(new Place("", field, "", ""), new Tree(value), values);
            }
        });
        return values;
    }

    /** Its name is in the place already. */
    private static void addFields(Place place, Tree object, Map<Place, String> values) {
        boolean isNamed = place.path().isEmpty()
                && (place.field().isEmpty() || place.name().equals(object.text("name")));
        JsonMap.of(object.value()).forEach((key, value) -> {
            if (!(isNamed && key.equals("name"))) {
                add(place.below(key), new Tree(value), values);
            }
        });
    }

    private static void add(Place place, Tree value, Map<Place, String> values) {
        List<Tree> items = value.list();
        if (value.isObject()) {
            addFields(place, value, values);
        } else if (items.isEmpty()) {
            if (value.has() && !(value.value() instanceof List)) {
                values.put(place, value.text());
            }
        } else if (!items.get(0).isObject()) {
            values.put(place, items.stream().map(Tree::text).collect(joining(BETWEEN_WORDS)));
        } else {
            for (int i = 0; i < items.size(); i++) {
                Tree item = items.get(i);
                String name = Stream.of("mountPath", "name", "key")
                        .map(item::text)
                        .filter(text -> !text.isEmpty())
                        .findFirst()
                        .orElse(Integer.toString(i));
                add(
                        place.path().isEmpty() && place.name().isEmpty()
                                ? new Place(place.container(), place.field(), name, "")
                                : place.below(name),
                        item,
                        values);
            }
        }
    }
}
