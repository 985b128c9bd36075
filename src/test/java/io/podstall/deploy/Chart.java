package io.podstall.deploy;

import io.podstall.codec.Tree;
import io.podstall.testing.Shell;
import io.podstall.testing.Shipped;
import io.podstall.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The objects that the chart renders. */
record Chart(List<Tree> objects) {
    /** Takes the text of a values file, and further arguments for helm. */
    static Chart render(String values, String... arguments) throws IOException {
        return render(Path.of("deploy/chart"), values, arguments);
    }

    private static Chart render(Path chart, String values, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Tools.require("helm"),
                "template",
                "podstall",
                chart.toString(),
                "--kube-version=1.34.0",
                "--values=-"));
        command.addAll(List.of(arguments));
        return new Chart(
                Shipped.documents(Shell.run(new ProcessBuilder(command), values).ok()));
    }

    /** Takes values as --set does. The command may fail. */
    static Shell helm(String command, String values) {
        return Shell.run(Tools.require("helm"), command, "deploy/chart", "--kube-version", "1.34.0", "--set", values);
    }

    static List<Tree> objectsOf(String values, String kind) throws IOException {
        return new Chart(Shipped.documents(helm("template", values).ok())).all(kind);
    }

    /** Only an install prints the notes, and that may ask a cluster. So a copy of the chart puts them in an object. */
    static String notes(Path directory, String values) throws IOException {
        Path copy = copy(directory);
        Files.writeString(
                copy.resolve("templates/notes.yaml"),
                "{kind: Notes, text: {{ include \"podstall/templates/NOTES.txt\" . | toJson }}}");
        return render(copy, values).first("Notes").text("text");
    }

    /** As with --reuse-values, these values replace the chart's defaults. */
    static Chart reusing(Path directory, String values) throws IOException {
        Path copy = copy(directory);
        Files.writeString(copy.resolve("values.yaml"), values);
        return render(copy, "");
    }

    private static Path copy(Path directory) throws IOException {
        Path copy = Files.createTempDirectory(directory, "copy").resolve("chart");
        Shell.run("cp", "-RL", "deploy/chart", copy.toString()).ok();
        return copy;
    }

    static Tree yaml(String text) throws IOException {
        // Under a key, since a list at the top would be read as one document for each element.
        return Shipped.documents("value:\n" + text.indent(2)).get(0).get("value");
    }

    static List<String> texts(Tree tree, String key) {
        return tree.list(key).stream().map(item -> item.text()).toList();
    }

    List<Tree> all(String kind) {
        return objects.stream()
                .filter(object -> object.text("kind").equals(kind))
                .toList();
    }

    Tree first(String kind) {
        return all(kind).get(0);
    }

    /** The spec of the pods of the Deployment or the DaemonSet. */
    Tree pod(String kind) {
        return first(kind).get("spec", "template", "spec");
    }

    Tree container(String kind) {
        return pod(kind).list("containers").get(0);
    }

    List<Tree> alerts() {
        return first("PrometheusRule").list("spec", "groups").stream()
                .flatMap(group -> group.list("rules").stream())
                .filter(rule -> rule.has("alert"))
                .toList();
    }

    /** What the roles of that name allow, such as "get,patch configmaps podstall-history". */
    List<String> grants(String name) {
        return objects.stream()
                .filter(object -> object.text("kind").endsWith("Role")
                        && object.text("metadata", "name").equals(name))
                .flatMap(role -> role.list("rules").stream())
                .map(rule -> "%s %s %s"
                        .formatted(joined(rule, "verbs"), joined(rule, "resources"), joined(rule, "resourceNames"))
                        .strip())
                .toList();
    }

    private static String joined(Tree rule, String key) {
        return String.join(",", texts(rule, key));
    }
}
