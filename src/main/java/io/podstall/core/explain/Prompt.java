package io.podstall.core.explain;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The kubectl command that printed the lines below it. */
record Prompt(List<String> words) {
    static final Prompt NONE = new Prompt(List.of());
    static final String ALL_NAMESPACES = "*";

    private static final Pattern COMMAND = Pattern.compile("(?:^|[\\s$#%>⇒❯➜])(?:kubectl|oc|k) (.{1,300})");
    private static final Pattern WORKLOAD = Pattern.compile("[a-z.]+/([a-z0-9.-]+)");
    private static final Set<String> TAKES_A_VALUE =
            Set.of("-n", "--namespace", "-c", "--container", "--context", "--kubeconfig", "-o", "--tail", "--since");

    static Optional<Prompt> in(String line) {
        return COMMAND.matcher(line)
                .results()
                .findFirst()
                .map(found -> new Prompt(List.of(found.group(1).strip().split("[\\s=]+"))));
    }

    /** Empty if it names none. */
    String namespace() {
        return option("-n", "--namespace");
    }

    /** The namespace of which it lists every pod, if it does. */
    Optional<String> listsAllPodsOf() {
        List<String> rest = arguments().filter(word -> !isAllNamespaces(word)).toList();
        boolean listsAll =
                rest.size() == 2 && rest.get(0).equals("get") && rest.get(1).matches("pods?|po|all");
        return listsAll
                ? Optional.of(words.stream().anyMatch(Prompt::isAllNamespaces) ? ALL_NAMESPACES : namespace())
                : Optional.empty();
    }

    /** From here on, a command that names no namespace may mean another. */
    boolean switchesContext() {
        return words.contains("set-context")
                || words.contains("use-context")
                || operand(0).equals("project");
    }

    boolean printsLog() {
        return operand(0).equals("logs");
    }

    /** The pod whose log it prints; empty unless it names one. */
    String loggedPod() {
        String name = operand(1).replaceFirst("^(pods?|po)/", "");
        return printsLog() && name.matches("[a-z0-9.-]+") ? name : "";
    }

    /** Whatever it or the caller does not name may be any. */
    boolean mayPrintLogOf(String pod, String container) {
        String named = operand(2).matches("[a-z0-9-]+") ? operand(2) : option("-c", "--container");
        if (!named.isEmpty() && !container.isEmpty() && !named.equals(container)) {
            return false;
        }
        if (!loggedPod().isEmpty()) {
            return loggedPod().equals(pod);
        }
        Matcher workload = WORKLOAD.matcher(operand(1));
        return !workload.matches() || PodRow.isNamedAfter(pod, workload.group(1));
    }

    boolean asksForEndedRun() {
        return printsLog() && (words.contains("-p") || words.contains("--previous"));
    }

    private String option(String shortName, String longName) {
        int flag = Math.max(words.indexOf(shortName), words.indexOf(longName));
        return flag >= 0 && flag + 1 < words.size() ? words.get(flag + 1) : "";
    }

    private String operand(int position) {
        return arguments()
                .takeWhile(word -> !word.equals("|"))
                .filter(word -> !word.startsWith("-"))
                .skip(position)
                .findFirst()
                .orElse("");
    }

    private Stream<String> arguments() {
        return IntStream.range(0, words.size())
                .filter(i ->
                        !TAKES_A_VALUE.contains(words.get(i)) && (i == 0 || !TAKES_A_VALUE.contains(words.get(i - 1))))
                .mapToObj(words::get);
    }

    private static boolean isAllNamespaces(String word) {
        return word.equals("-A") || word.equals("--all-namespaces");
    }
}
