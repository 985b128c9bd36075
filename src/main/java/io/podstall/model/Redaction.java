package io.podstall.model;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.regex.Matcher;
import java.util.Locale;
import java.util.List;

/**
 * Masks the credentials that programs print. Text is masked as it is read and before it is shortened, since half a
 * credential no longer looks like one.
 */
public final class Redaction {
    private static final String MASK = "***";

    /** The end of a name whose value is secret, as in DB_PASSWORD or X-Amz-Signature. */
    private static final String NAME = "(?:pass(?:word|wd|phrase)|(?<![a-z])(?:pass|pwd|sig)|token|credentials?|signature"
            + "|[_-]secret|(?:client|chap|app)secret|(?:api|access|secret|private|account)[_-]?key)";

    private static final List<String> NAME_HINTS =
            List.of("pass", "pwd", "sig", "token", "credential", "secret", "key", "auth");

    /** A log may have escaped the quotes, and may have been cut before the closing one. */
    private static final String QUOTED = "\\\\\"(?:(?!\\\\\").)++|\"(?:[^\"\\\\\\n]|\\\\.)++|'[^'\\n]++";

    /** Up to a space, a quote, or the next option of a list. A colon and a space begin the next error of a chain. */
    private static final String BARE = "(?!\\*{3}[,}])(?:(?![,;&][\\w.-]{1,40}=|:\\s|\\\\\")[^\\s\"'])++";

    /** Each pattern has a group named secret. All are bounded or possessive, so their time is linear. */
    private static final List<Rule> RULES = List.of(
            new Rule(
                    List.of("private key"),
                    "-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<secret>(?s:(?!-----END ).)++)"),
            // The tail of a log can begin inside a key.
            new Rule(
                    List.of("private key"),
                    "\\A(?<secret>(?:[A-Za-z0-9+/=]++\\s++)++)-----END [A-Z ]{0,20}PRIVATE KEY"),
            // A password may hold @ and /, so it runs to the last @. Digits and a slash are a port and a path.
            new Rule(List.of("@"), "://[^\\s:/\"\\[]{0,128}+:(?!\\d{1,5}/)(?<secret>[^\\s\"]{1,2048})@"),
            new Rule(List.of("@"), "://(?<secret>[\\w.~%-]{20,2048}+)@"),
            // As in app:hunter2@tcp(db), but not an image with a tag and a digest.
            new Rule(List.of("@"), "\\w:(?<secret>[^\\s:/\"]{1,128})@(?!sha\\d{3})[\\w-]{1,63}+[.:(/]"),
            new Rule(
                    List.of("authorization"),
                    "(?i)authorization[\\\\\"']{0,2}\\s?[:=]\\s?[\\[\\\\\"']{0,3}(?:basic|bearer|token) (?<secret>" + BARE + ")"),
            // Not the prose of "invalid bearer token", nor the challenge Bearer realm="...".
            new Rule(
                    List.of("bearer "),
                    "(?i:\\bbearer )(?![A-Za-z][a-z]{0,14}+(?![\\w+/~-]|\\.\\w))(?<secret>[\\w.~+/-]{6,}+=*+)"),
            new Rule(List.of("eyj"), "(?<![\\w-])(?<secret>eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*+)"),
            new Rule(
                    List.of("ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xox", "sk_live_", "akia"),
                    "\\b(?<secret>(?:gh[posu]_|github_pat_|glpat-|xox[abprs]-|sk_live_)[\\w-]{16,}+|AKIA[A-Z0-9]{16}\\b)"),
            // The kubelet's log names a Secret as secret="shop/db", which is why that name is masked only when bare.
            new Rule(NAME_HINTS, "(?i)(?:" + NAME + "|secret(?==[^\"\\\\]))=(?<secret>" + QUOTED + "|" + BARE + ")"),
            new Rule(NAME_HINTS, "(?i)" + NAME + " = (?<secret>" + QUOTED + "|" + BARE + ")"),
            new Rule(NAME_HINTS, "(?i)(?:" + NAME + "|secret|\"auth)\\\\?[\"']\\s?(?::|=>)\\s?(?<secret>" + QUOTED + ")"),
            new Rule(NAME_HINTS, "(?i)--[\\w-]{0,40}?(?:password|passwd|token|api-key) (?!-|(?:is|flag|must|and|or)\\b)(?<secret>" + QUOTED + "|" + BARE + ")"),
            // After a colon, plain words are mostly the next error of a chain: "failed to fetch token: unexpected status".
            new Rule(
                    NAME_HINTS,
                    "(?i:" + NAME + "): ?(?![A-Za-z][a-z]{0,20}+(?:[\\s:,.}\"\\\\]|$)|\\d{3}\\b|EOF|http|x509:|open)(?<secret>" + QUOTED + "|" + BARE + ")"),
            // A password that is a plain word shows by being all that follows its key.
            new Rule(
                    List.of("passw"),
                    "(?im)(?:^|[{,_.]|[,:]\\s|\\s\\s)passw(?:or)?d: ?(?<secret>[a-z]{1,21}+)(?=\\s*+$|[,}])"));

    /** @param hints in lower case; the pattern runs only on text that holds one of them */
    private record Rule(List<String> hints, Pattern pattern) {
        Rule(List<String> hints, String pattern) {
            this(hints, Pattern.compile(pattern));
        }

        boolean mayMatch(String lowerCase) {
            for (String hint : hints) {
                if (lowerCase.contains(hint)) {
                    return true;
                }
            }
            return false;
        }

        String mask(String text) {
            StringBuilder masked = new StringBuilder();
            int copied = 0;
            for (Matcher found = pattern.matcher(text); found.find(); copied = found.end("secret")) {
                masked.append(text, copied, found.start("secret"))
                        .append(openingQuote(found.group("secret")))
                        .append(MASK);
            }
            return copied == 0 ? text : masked.append(text, copied, text.length()).toString();
        }
    }

    private Redaction() {}

    /** Text that is masked already stays as it is. */
    public static String mask(String text) {
        String lowerCase = text.toLowerCase(Locale.ROOT);
        String masked = text;
        for (Rule rule : RULES) {
            if (rule.mayMatch(lowerCase)) {
                masked = rule.mask(masked);
            }
        }
        return masked;
    }

    private static String openingQuote(String secret) {
        return Stream.of("\\\"", "\"", "'").filter(secret::startsWith).findFirst().orElse("");
    }
}
