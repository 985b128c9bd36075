package io.podstall.model.findings;

import io.podstall.model.objects.Names;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the value of the {@link Names#IGNORE} annotation. */
public final class Ignore {
    private Ignore() {}

    public static boolean isAll(String value) {
        return value.equalsIgnoreCase("true");
    }

    /** The names in a list, whether or not they are kinds. */
    public static Set<String> namesIn(String value) {
        return Stream.of(value.split("[,\\s\\[\\]\"]+"))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
    }

    /** Also where the rest of the list is mistyped, since doubt stops a repair. */
    public static boolean mayCover(String value, Kind kind) {
        return isAll(value) || namesIn(value).contains(kind.name());
    }
}
