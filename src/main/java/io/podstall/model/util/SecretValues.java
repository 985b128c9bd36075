package io.podstall.model.util;

import static io.podstall.model.util.Redaction.MASK;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hides what may be secret in a pod's spec and in what its programs print. It hides more than {@link Redaction}, which must
 * leave Kubernetes' own messages whole.
 */
public record SecretValues(List<String> longestFirst) {
    private static final Pattern NAME = Pattern.compile(
            "(?i)pass|pwd|secret|token|(?<![a-z])key|key(?![a-z])|credential|auth|private|(?<![a-z])(?:pw|psk|pin|dsn|salt|seed|cred)s?(?![a-z])|cookie|session|licen[sc]e|webhook|signing");

    /** Such a name says where a secret is, or how it is used. A webhook's address is its secret. */
    private static final Pattern ABOUT_ONE =
            Pattern.compile("(?i)(?!.*webhook.url).*[_.-](?:file|path|dir|host|port|url|name|timeout|ttl|enabled)\\W*");

    /** A name and a value as JSON, XML, a header or a printed list of arguments has them. */
    private static final Pattern FIELD = Pattern.compile(
            "((?:[\"'][\\w.-]{1,60}+[\"'] ?:|[\"']--[\\w-]{1,60}+[\"'],|(?i:cookie):) ?[\"'])[^\"'\\n]++|(<\\w{1,60}+>)[^<\\n]++(?=</)");

    /** An option or a variable, and its value. */
    private static final Pattern OPTION = Pattern.compile(
            "(?<![\\w.-])(-[\\w.-]{1,60}+[ =]|[\\w.-]{1,60}+=)(?:\"[^\"\\n]*+\"|'[^'\\n]*+'|(?![-\"'])[^\\s;&]++)");

    private static final String MIXED = "(?=%1$s{0,200}[a-z])(?=%1$s{0,200}[A-Z])(?=%1$s{0,200}\\d)%1$s{%2$d,}+";

    /** A long run of letters and digits, as a generator makes. */
    private static final Pattern GENERATED = Pattern.compile("(?<![\\w+-])(?:"
            + "(?=[\\w+-]{0,200}\\d[a-zA-Z]{1,200}\\d)(?:(?=[\\w+-]{0,200}[A-Z])[\\w+-]{16,}+|[a-zA-Z\\d+]{20,}+|[a-f\\d-]{36})|"
            + MIXED.formatted("[a-zA-Z\\d+]", 20) + ")(?<!Exception|Error)={0,2}");

    /** A word like a password that a person chose. A log has too many such words, and options and paths are none. */
    private static final Pattern CHOSEN =
            Pattern.compile("(?<![\\w+/$-])(?![-/]|\\$\\()" + MIXED.formatted("[\\w+/$-]", 8));

    /** Shorter ones would hide ordinary words and numbers all over a log. */
    private static final int SHORTEST_KNOWN = 6;

    private static final int MAX_KNOWN = 200;

    public static boolean isSecretName(String name) {
        return NAME.matcher(name).find() && !ABOUT_ONE.matcher(name).matches();
    }

    /** Goes by the text alone. */
    public static String mask(String text) {
        String named = maskNamed(FIELD, maskNamed(OPTION, Redaction.mask(text)));
        return GENERATED.matcher(named).replaceAll(MASK);
    }

    /** For a value in a pod's spec, of which it is enough to know that it has changed. */
    public static String maskSetting(String value) {
        return mask(CHOSEN.matcher(Redaction.mask(value)).replaceAll(MASK));
    }

    /** A value may hold spaces or begin with a dash, so each word is masked whole. */
    public static String maskArguments(List<String> words) {
        List<String> masked = new ArrayList<>();
        boolean isValue = false;
        for (String word : words) {
            String name = word.replaceFirst("(?s)=.*", "");
            boolean isSecret = name.matches("-[\\w.-]+") && isSecretName(name);
            if (isValue && !word.startsWith("--")) {
                masked.add(MASK);
            } else {
                masked.add(isSecret && !name.equals(word) ? name + "=" + MASK : word);
            }
            isValue = isSecret && name.equals(word);
        }
        return maskSetting(String.join(" ", masked));
    }

    /** The pattern's groups hold the name and all else that comes before the value. */
    private static String maskNamed(Pattern pattern, String text) {
        return pattern.matcher(text).replaceAll(found -> {
            String name = found.group(1) == null ? found.group(2) : found.group(1);
            return Matcher.quoteReplacement(isSecretName(name) ? name + MASK : found.group());
        });
    }

    /** Those that some variables hold. */
    public static SecretValues of(Stream<Map.Entry<String, String>> variables) {
        return new SecretValues(variables
                .filter(variable -> holdsOne(variable.getKey(), variable.getValue()))
                .map(Map.Entry::getValue)
                .distinct()
                .limit(MAX_KNOWN)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList());
    }

    public static boolean holdsOne(String name, String value) {
        return value.length() >= SHORTEST_KNOWN && isSecretName(name);
    }

    /** A program can print a password with nothing around it to show what it is. */
    public String maskIn(String text) {
        String masked = text;
        for (String secret : longestFirst) {
            masked = masked.replace(secret, MASK);
        }
        return masked;
    }
}
