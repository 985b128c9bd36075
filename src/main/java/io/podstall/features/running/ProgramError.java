package io.podstall.features.running;

import io.podstall.model.findings.BlocksRollout;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Subcause;
import io.podstall.model.util.Text;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Why a program gave up, by its last words. The advice quotes none of them, since it goes where logs must not. */
public enum ProgramError {
    WRONG_ARCHITECTURE(
            "exec format error|cannot execute binary file",
            "The program was built for another CPU than the node's, or it is a script with no #! line. Build the image for the node's architecture, or give the pod a nodeSelector for kubernetes.io/arch."),
    HEAP_EXHAUSTED(
            "OutOfMemoryError: (Java heap space|GC overhead|Metaspace)|heap out of memory|Allowed memory size of|System\\.OutOfMemoryException|\\bMemoryError",
            "The program has used up its own heap, which is smaller than the container's limit. Raise its heap setting, such as -Xmx or --max-old-space-size, and the memory limit with it."),
    ADDRESS_IN_USE(
            "address (is )?(already )?in use|EADDRINUSE|port \\d+ (was|is) already in use",
            "The port that the program listens on is taken. A pod's containers share their ports, and with hostNetwork they share the node's. Give one of the two another port."),
    AUTHENTICATION_FAILED(
            "authentication (failed|required|error)|access denied for user|login failed for user|WRONGPASS|\\bNOAUTH\\b|ACCESS.REFUSED|(invalid|bad|wrong|incorrect) (credentials|password|api.?key|token)|\\bunauthori[sz]ed\\b",
            "A server refuses the program's credentials. Compare the user and the password or token that it is given with those that the server knows."),
    NAME_NOT_RESOLVED(
            "no such host|UnknownHostException|\\bENOTFOUND|EAI_AGAIN|name or service not known|failure in name resolution|could not (resolve|translate) host|bad address '|host not found in|name does not resolve|unknown (mysql )?server host",
            "A host name that the program was given does not resolve. Check its spelling, and that the Service exists in this namespace or is named with its own."),
    CONNECTION_REFUSED(
            "connection refused|ECONNREFUSED|actively refused",
            "Nothing listens at an address that the program was given. Compare its host and port with the Service's, and check that the Service has Ready pods."),
    PERMISSION_DENIED(
            "permission denied|\\bEACCES\\b|operation not permitted|read-only file system|AccessDeniedException| is forbidden: User",
            "The program is denied something that it needs. For a file or a port, compare runAsUser, fsGroup and readOnlyRootFilesystem with it. For the API, check its service account's Role."),
    SETTING_MISSING(
            "(env(ironment)?[ _-]?var\\w*|setting|property|config\\w*|option|flag|parameter)\\b.{0,80}\\b(not set|(?<!but )not defined|not specified|not provided|required|missing|must be set|is empty)"
                    + "|(missing|required)\\b.{0,40}\\b(env\\w*|setting|property|config\\w* (key|value)|option|flag)|must (?:specify|set) (?-i:[A-Z]+_[A-Z_]+)|could not resolve placeholder|unbound variable|parameter (null or )?not set"
                    + "|(?-i:KeyError: '[A-Z][A-Z\\d_]+'|\\b[A-Z][A-Z\\d]*_[A-Z\\d_]+\\W{0,2} (is |was )?(not set|not defined|required|missing|must be set|empty)|[Mm]issing:? \\W?[A-Z][A-Z\\d]*_)",
            "The program lacks a setting that it needs. Add the variable or the option that its log names to the pod's template, or to the ConfigMap or Secret that it reads."),
    FILE_MISSING(
            "no such file or directory|\\bENOENT\\b|FileNotFound|NoSuchFileException|cannot find module|no module named|unable to access jarfile|could not find or load main class|\\.?sh: .{1,200}: (command )?not found",
            "A file that the program needs is not there. Compare the path in its log with the image and with the pod's volumeMounts, which hide whatever the image has at their path.");

    private final Pattern words;
    private final String advice;

    ProgramError(String words, String advice) {
        this.words = Pattern.compile(words, Pattern.CASE_INSENSITIVE);
        this.advice = advice;
    }

    /** The last line that names one decides, since a chain of errors ends with its root. */
    public static Optional<Subcause> in(ProgramLog log) {
        return log.failure().stream()
                .flatMap(line -> Stream.of(values())
                        .filter(error -> error.words.matcher(line).find())
                        .limit(1))
                .reduce((earlier, later) -> later)
                .map(error -> new Subcause(Text.camelCase(error), error.advice));
    }

    /** Only a program that ended by itself is explained by its last words, and a pod that is to be deleted has better advice. */
    public static boolean canExplain(Finding finding) {
        return Stream.of(CrashCause.EXITED_WITH_ERROR, CrashCause.INIT_CONTAINER_FAILED)
                        .anyMatch(cause -> cause.label().equals(finding.cause()))
                && finding.fact(BlocksRollout.class).isEmpty();
    }

    static Finding narrow(Finding finding, Optional<Subcause> error) {
        return error.filter(subcause -> canExplain(finding))
                .map(finding::narrowedTo)
                .orElse(finding);
    }
}
