package io.podstall.app.leads;

import io.podstall.codec.Tree;
import io.podstall.model.util.Redaction;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the values in a pod's spec that may be secret. It errs toward hiding, since only a name is needed to find a change. */
record SecretValues(List<String> longestFirst) {
    static final String MASK = "***";

    private static final Pattern NAME = Pattern.compile(
            "(?i)pass|pwd|secret|token|(?<![a-z])key|key(?![a-z])|credential|auth|private|(?<![a-z])(?:pw|pin|dsn|salt|seed|cred)s?(?![a-z])|cookie|session|licen[sc]e|webhook|signing");

    /** An option or a variable, and its value. */
    private static final Pattern OPTION = Pattern.compile(
            "(?<![\\w.-])(-[\\w.-]{1,60}+[ =]|[\\w.-]{1,60}+=)(?:\"[^\"]*+\"|'[^']*+'|(?!-)[^\\s;&]++)");

    /** A long run of letters and digits, as a generator makes. */
    private static final Pattern GENERATED = Pattern.compile(
            "(?<![\\w+=-])(?=[\\w+=-]{0,200}\\d[a-zA-Z]{1,200}\\d)(?:(?=[\\w+=-]{0,200}[A-Z])[\\w+=-]{16,}+|[a-zA-Z\\d+=]{20,}+|[a-f\\d-]{36})");

    /** Shorter ones would hide ordinary words and numbers all over a log. */
    private static final int SHORTEST_IN_LOG = 6;

    static boolean isSecretName(String name) {
        return NAME.matcher(name).find();
    }

    static String mask(String value) {
        String withoutOptions = OPTION.matcher(Redaction.mask(value))
                .replaceAll(option -> Matcher.quoteReplacement(
                        isSecretName(option.group(1)) ? option.group(1) + MASK : option.group()));
        return GENERATED.matcher(withoutOptions).replaceAll(MASK);
    }

    /** Those that its variables hold. */
    static SecretValues of(Tree pod) {
        return new SecretValues(
                Stream.concat(pod.list("spec", "containers").stream(), pod.list("spec", "initContainers").stream())
                        .flatMap(container -> container.list("env").stream())
                        .filter(variable -> isSecretName(variable.text("name"))
                                && !variable.text("name").matches("(?i).*_(FILE|PATH|DIR|HOST|URL|NAME)"))
                        .map(variable -> variable.text("value"))
                        .filter(value -> value.length() >= SHORTEST_IN_LOG)
                        .sorted(Comparator.comparingInt(String::length).reversed())
                        .toList());
    }

    /** A program can print a password with nothing around it to show what it is. */
    String maskIn(String log) {
        String masked = log;
        for (String secret : longestFirst) {
            masked = masked.replace(secret, MASK);
        }
        return masked;
    }
}
