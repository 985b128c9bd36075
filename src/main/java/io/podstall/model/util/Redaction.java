package io.podstall.model.util;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Masks the credentials that programs print. Text is masked as it is read and before it is shortened, since half a
 * credential no longer looks like one.
 */
public final class Redaction {
    public static final String MASK = "***";

    /** The ends of names whose value is a secret, as in DB_PASSWORD or secretAccessKey. */
    private static final String SECRET_NAME = "(?i:pass(?:word|wd|phrase)|(?<![a-z])pwd|_pass|_secret|key_base"
            + "|(?:api|access|secret|private|account|encryption|signing|master)[_-]?key)|[a-z]Secret|_TOKEN";

    /** With those that errors also use as plain words, as in "failed to fetch token: EOF". */
    private static final String ANY_NAME = "(?:" + SECRET_NAME
            + "|(?i:token|credentials?|signature|-secret|(?:client|chap|app)secret|(?<![a-z])(?:pass|sig)))";

    private static final List<String> NAME_HINTS = List.of(
            "pass",
            "pwd",
            "sig=",
            "signature",
            "token",
            "credential",
            "secret",
            "_key",
            "-key",
            "key_base",
            "apikey",
            "accesskey",
            "privatekey",
            "accountkey",
            "encryptionkey",
            "signingkey",
            "masterkey");

    /** A logger may have coloured the name. */
    private static final String COLOUR = "(?:\\e\\[[\\d;]{0,12}m)?";

    private static final String BLANKS = "[ \\t]{0,40}+";

    /** A log may have escaped the quotes, and may have been cut before the closing one. */
    private static final String QUOTED = "\\\\\"(?:(?!\\\\\").)++|\"(?:[^\"\\\\\\n]|\\\\.)++|'[^'\\n]++";

    /** Up to a space, a quote, a last brace or the next option of a list. A colon and a space begin the next error. */
    private static final String BARE = "(?:(?![,;&][\\w.-]{1,40}=|:\\s|\\\\\"|[,}](?:\\s|$))[^\\s\"'])++";

    private static final String VALUE = "(?<secret>" + QUOTED + "|" + BARE + ")";

    /** What follows a name and a colon when it is the next error of a chain, and no value. */
    private static final String NEXT_ERROR =
            "(?!\\S{1,80}:\\s|(?i:yes|not?|open|invalid|unauthorized|denied|required|failed"
                    + "|error|missing|cannot|unable|secrets?|EOF)(?:[\\s).,]|$))";

    // Every pattern has a group named secret. All are bounded or possessive, so their time is linear.

    private static final Rule PRIVATE_KEY = new Rule(
            "-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<secret>(?s:(?!-----END ).)++)", "private key");

    /** The tail of a log can begin inside a key. */
    private static final Rule END_OF_A_KEY = new Rule(
            "\\A(?<secret>(?:[A-Za-z0-9+/=]++(?:\\s|\\\\n)++)++)-----END [A-Z ]{0,20}PRIVATE KEY", "private key");

    /** A password may hold @ and /, so it runs to the last @. Digits and a slash are a port and a path. */
    private static final Rule PASSWORD_IN_URL =
            new Rule("://[^\\s:/\"\\[]{0,128}+:(?!\\d{1,5}/)(?<secret>[^\\s\"]{1,2048})@", "@");

    private static final Rule TOKEN_IN_URL = new Rule("://(?<secret>[\\w.~%-]{20,2048}+)@", "@");

    /** As in app:hunter2@tcp(db), but not an image with a tag and a digest. */
    private static final Rule LOGIN_BEFORE_HOST =
            new Rule("\\w:(?<secret>[^\\s:/\"]{1,128})@(?!sha\\d{3})[\\w-]{1,63}+[.:(/]", "@");

    private static final Rule ORACLE_LOGIN =
            new Rule("oracle:\\w{1,8}+:\\w{1,128}+/(?<secret>[^\\s@]{1,128}+)@", "oracle:");

    /** As in "with password 'hunter2'", and as Node.js prints an object. */
    private static final Rule QUOTED_PASSWORD =
            new Rule("(?i:(?<![\\w-])(?:password|pass:)) (?<secret>" + QUOTED + ")", "password ", "pass: ");

    /** Its value has a known scheme, or is too long to be a word. */
    private static final Rule AUTHORIZATION_HEADER = new Rule(
            "(?i)authorization[\\\\\"']{0,2} ?[:=] ?[\\[\\\\\"']{0,3}(?:(?:basic|bearer|token|apikey|negotiate) |(?=[\\w+/.=-]{20}))"
                    + "(?<secret>" + BARE + ")",
            "authorization");

    /** Not the prose of "invalid bearer token", nor the challenge Bearer realm="...". */
    private static final Rule BEARER_TOKEN = new Rule(
            "(?i:\\bbearer )(?![A-Za-z][a-z]{0,14}+(?![\\w+/~-]|\\.\\w))(?<secret>[\\w.~+/-]{6,}+=*+)", "bearer ");

    private static final Rule WEB_TOKEN =
            new Rule("(?<![\\w-])(?<secret>eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*+)", "eyj");

    private static final Rule VENDORS_TOKEN = new Rule(
            "\\b(?<secret>(?:gh[posu]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_)[\\w-]{16,}+|AKIA[A-Z0-9]{16}\\b)",
            "ghp_",
            "gho_",
            "ghs_",
            "ghu_",
            "github_pat_",
            "glpat-",
            "xox",
            "k_live_",
            "akia");

    /** The kubelet's log names a Secret as secret="shop/db", so that name counts only without quotes. */
    private static final Rule ASSIGNMENT = new Rule(
            word(ANY_NAME + "|--key|(?i:secret)(?==[^\"\\\\])", "\\e|" + BLANKS + "=") + COLOUR + "(?:=|[ \\t]{1,40}+="
                    + BLANKS + ")" + VALUE,
            NAME_HINTS);

    private static final Rule JSON_FIELD = new Rule(
            word(ANY_NAME + "|secret|\"auth", "[\\\\\"']") + "\\\\?[\"'] ?(?::|=>) ?(?<secret>" + QUOTED + ")",
            "\":",
            "':",
            "\" :",
            "=>");

    private static final Rule FLAG =
            new Rule("--[\\w-]{0,40}?(?:password|passwd|token|api-key) (?!-|(?:is|flag|must|and|or)\\b)" + VALUE, "--");

    private static final Rule SHORT_FLAG = new Rule(
            "(?:\\bcurl\\b.{0,300}? (?:-u|--user) ['\"]?[^\\s:]{1,128}+:|\\bmysql\\w{0,10}\\b.{0,300}? -p|\\bredis-cli\\b.{0,300}? -a )"
                    + VALUE,
            "curl",
            "redis-cli",
            "mysql");

    /** As in YAML and in prose, but not "invalid username/password: unauthorized". */
    private static final Rule YAML_FIELD = new Rule(
            "(?<!/)" + word(SECRET_NAME, "[\\e:]") + COLOUR + ":[ \\t]" + BLANKS + NEXT_ERROR + VALUE, NAME_HINTS);

    /** As Go prints a struct. An image's name is in lower case, so reset-password:1.2 stays. */
    private static final Rule STRUCT_FIELD = new Rule(
            word("Password|PASSWORD|[{ ,]password|Token|TOKEN|SECRET|ClientSecret|A[Pp][Ii]Key", ":") + ":(?!\\s)"
                    + VALUE,
            NAME_HINTS);

    /** After a name that is also a word, only a value that looks generated counts. */
    private static final Rule GENERATED_VALUE = new Rule(
            word(ANY_NAME + "|(?i:secret)", ":") + ": " + NEXT_ERROR
                    + "(?=[\\w+=-]{0,40}\\d)(?=[\\w+=-]{0,40}[A-Z]|\\w{20})(?=[\\w+=-]{8})" + VALUE,
            NAME_HINTS);

    private static final List<Rule> RULES = List.of(
            PRIVATE_KEY,
            END_OF_A_KEY,
            PASSWORD_IN_URL,
            TOKEN_IN_URL,
            LOGIN_BEFORE_HOST,
            ORACLE_LOGIN,
            QUOTED_PASSWORD,
            AUTHORIZATION_HEADER,
            BEARER_TOKEN,
            WEB_TOKEN,
            VENDORS_TOKEN,
            ASSIGNMENT,
            JSON_FIELD,
            FLAG,
            SHORT_FLAG,
            YAML_FIELD,
            STRUCT_FIELD,
            GENERATED_VALUE);

    /** @param hints in lower case; the pattern runs only on text that holds one of them */
    private record Rule(List<String> hints, Pattern pattern) {
        Rule(String pattern, List<String> hints) {
            this(hints, Pattern.compile(pattern));
        }

        Rule(String pattern, String... hints) {
            this(pattern, List.of(hints));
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
            return copied == 0
                    ? text
                    : masked.append(text, copied, text.length()).toString();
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

    /** A word with such an ending. Endings are many and slow to try, so what must come next is checked first. */
    private static String word(String ending, String next) {
        return "(?<![\\w-])[\\w-]++(?=" + next + ")(?<=" + ending + ")";
    }

    private static String openingQuote(String secret) {
        return Stream.of("\\\"", "\"", "'")
                .filter(secret::startsWith)
                .findFirst()
                .orElse("");
    }
}
