package io.podstall.release;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.testing.Shipped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The alerts and chart values that users' own configuration can name, a line for each. */
final class ShippedSurface {
    private ShippedSurface() {}

    static Stream<String> alerts() throws IOException {
        return Shipped.alerts().stream().flatMap(rule -> {
            String alert = "alert " + rule.text("alert");
            return Stream.of(
                            Stream.of(alert + " severity " + rule.text("labels", "severity")),
                            paths(alert + " ", rule.get("annotations")),
                            Shipped.matches("^\\w+ by \\((.+?)\\)", rule.text("expr")).stream()
                                    .flatMap(labels -> Stream.of(labels.split(", ")))
                                    .map(label -> alert + " label " + label))
                    .flatMap(lines -> lines);
        });
    }

    static Stream<String> values() throws IOException {
        return Stream.concat(
                paths(
                        "value ",
                        Shipped.documents(Files.readString(Path.of("deploy/chart/values.yaml")))
                                .get(0)),
                paths("schema ", Json.parse(Files.readString(Path.of("deploy/chart/values.schema.json"))))
                        .filter(path -> path.matches(".*properties\\.\\w+")));
    }

    /** Every key in the tree, with those that lead to it. */
    static Stream<String> paths(String prefix, Tree tree) {
        if (tree.value() instanceof Map<?, ?> map) {
            return map.keySet().stream()
                    .map(String::valueOf)
                    .flatMap(key -> Stream.concat(Stream.of(prefix + key), paths(prefix + key + ".", tree.get(key))));
        }
        return tree.list().stream().flatMap(element -> paths(prefix, element));
    }
}
